//! The order of Debian versions, from deb-version(7).

use std::cmp::Ordering;

pub fn compare(a: &str, b: &str) -> Ordering {
    let (a, b) = (parts(a), parts(b));
    a.iter()
        .zip(b)
        .map(|(a, b)| compare_part(a.as_bytes(), b.as_bytes()))
        .find(|order| order.is_ne())
        .unwrap_or(Ordering::Equal)
}

/// Epoch, upstream version and revision.
fn parts(version: &str) -> [&str; 3] {
    let (epoch, rest) = version.split_once(':').unwrap_or(("", version));
    let (upstream, revision) = rest.rsplit_once('-').unwrap_or((rest, ""));
    [epoch, upstream, revision]
}

fn compare_part(mut a: &[u8], mut b: &[u8]) -> Ordering {
    while !a.is_empty() || !b.is_empty() {
        let order = weights(take(&mut a, |byte| !byte.is_ascii_digit()))
            .cmp(weights(take(&mut b, |byte| !byte.is_ascii_digit())))
            .then_with(|| number(&mut a).cmp(&number(&mut b)));
        if order.is_ne() {
            return order;
        }
    }
    Ordering::Equal
}

/// A tilde sorts before the end of the text, and letters before other characters.
fn weights(text: &[u8]) -> impl Iterator<Item = i32> {
    let weight = |&byte: &u8| match byte {
        b'~' => -1,
        _ if byte.is_ascii_alphabetic() => i32::from(byte),
        _ => i32::from(byte) + 256,
    };
    text.iter().map(weight).chain([0])
}

/// Leading digits, as a key that orders numbers of any length.
fn number<'a>(text: &mut &'a [u8]) -> (usize, &'a [u8]) {
    take(text, |byte| *byte == b'0');
    let digits = take(text, u8::is_ascii_digit);
    (digits.len(), digits)
}

fn take<'a>(text: &mut &'a [u8], wanted: fn(&u8) -> bool) -> &'a [u8] {
    let (taken, rest) = text.split_at(text.iter().take_while(|byte| wanted(byte)).count());
    *text = rest;
    taken
}

#[cfg(test)]
mod tests {
    use super::compare;

    #[test]
    fn orders_as_dpkg_does() {
        let ascending =
            ["1.0~~", "1.0~rc1", "1.0", "1.0-1~bpo", "1.0-1", "1.0-1+b1", "1.0a", "1.0+git", "1.9", "1.10", "1:0.1"];
        for (i, a) in ascending.iter().enumerate() {
            for (j, b) in ascending.iter().enumerate() {
                assert_eq!(compare(a, b), i.cmp(&j), "{a} against {b}");
            }
        }
        assert!(compare("0:1.01-0", "1.1").is_eq());
    }
}
