//! Sizes such as "1.5 GB", in powers of 1024.

const UNITS: [(char, &str); 9] = [
    ('B', ""),
    ('K', "kilo"),
    ('M', "mega"),
    ('G', "giga"),
    ('T', "tera"),
    ('P', "peta"),
    ('E', "exa"),
    ('Z', "zetta"),
    ('Y', "yotta"),
];

fn factor(power: usize) -> f64 {
    (1u128 << (10 * power)) as f64
}

/// Reads "10M" or "2 kilobytes" as a count. With `bits`, the units end in "b" or "bit".
pub fn human_to_bytes(text: &str, default_unit: Option<&str>, bits: bool) -> Result<u128, String> {
    let (number, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    let unit = rest.trim();
    let number = number.parse::<f64>().ok().filter(|_| !number.ends_with('.'));
    let Some(number) = number.filter(|_| unit.bytes().all(|byte| byte.is_ascii_alphabetic())) else {
        return Err(format!("human_to_bytes() can't interpret following string: {text}"));
    };
    let unit = if unit.is_empty() { default_unit.unwrap_or_default() } else { unit };
    let letter = unit.chars().next().unwrap_or('B').to_ascii_uppercase();
    let Some(power) = UNITS.iter().position(|&(known, _)| known == letter) else {
        return Err(format!(
            "human_to_bytes() failed to convert {text} (unit = {unit}). \
             The suffix must be one of Y, Z, E, P, T, G, M, K, B"
        ));
    };
    let (suffix, noun) = if bits { ('b', "bit") } else { ('B', "byte") };
    let (short, long) = (format!("{letter}{suffix}"), format!("{}{noun}", UNITS[power].1));
    if unit.len() > 1 && unit != short && !unit.eq_ignore_ascii_case(&long) {
        let expected = match power {
            0 => format!("{suffix} or {noun}"),
            _ => format!("{short} or {letter}"),
        };
        return Err(format!(
            "human_to_bytes() failed to convert {text}. Value is not a valid string (expect {expected})"
        ));
    }
    Ok((number * factor(power)).round_ties_even() as u128)
}

/// Writes a count as "1.50 GB", in `unit` or else in the largest unit that fits.
pub fn bytes_to_human(size: f64, bits: bool, unit: Option<&str>) -> String {
    let wanted = unit.and_then(|unit| unit.chars().next()).map(|letter| letter.to_ascii_uppercase());
    let fits = |&power: &usize| wanted.map_or(size >= factor(power), |letter| letter == UNITS[power].0);
    let power = (0..UNITS.len()).rev().find(fits).unwrap_or(0);
    let amount = size / factor(power);
    match power {
        0 => format!("{amount:.2} {}", if bits { "bits" } else { "Bytes" }),
        _ => format!("{amount:.2} {}{}", UNITS[power].0, if bits { 'b' } else { 'B' }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_and_written() {
        assert_eq!(human_to_bytes("1.5 KB", None, false), Ok(1536));
        assert_eq!(human_to_bytes("2", Some("M"), false), Ok(2 << 20));
        assert!(human_to_bytes("1Kb", None, false).is_err());
        assert_eq!(bytes_to_human(1536.0, false, None), "1.50 KB");
        assert_eq!(bytes_to_human(0.0, true, None), "0.00 bits");
    }
}
