use std::net::Ipv4Addr;

/// `153391689 | human_size` is "146.3 MB".
pub fn human_size(bytes: u64, precision: Option<usize>) -> String {
    const UNITS: [&str; 7] = ["B", "KB", "MB", "GB", "TB", "PB", "EB"];
    let power = bytes.max(1).ilog(1024);
    format!("{:.*} {}", precision.unwrap_or(1), bytes as f64 / 1024_u64.pow(power) as f64, UNITS[power as usize])
}

/// `"103.42.77.19" | mask_ip` is "103.42.*.*".
pub fn mask_ip(address: &str) -> Result<String, String> {
    let parsed: Ipv4Addr = address.parse().map_err(|_| format!("'{address}' is not an IPv4 address"))?;
    let [first, second, ..] = parsed.octets();
    Ok(format!("{first}.{second}.*.*"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_the_largest_unit() {
        assert_eq!(human_size(153391689, None), "146.3 MB");
        assert_eq!(human_size(0, Some(0)), "0 B");
    }
}
