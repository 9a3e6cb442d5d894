//! The order of RPM versions, from rpm-version(7).

use std::cmp::Ordering;

/// In ascending order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Segment<'a> {
    Tilde,
    End,
    Caret,
    Letters(&'a str),
    /// The count of significant digits comes first, which orders numbers of any length.
    Number(usize, &'a str),
}

pub fn compare(a: &str, b: &str) -> Ordering {
    segments(a).cmp(segments(b))
}

fn segments(mut rest: &str) -> impl Iterator<Item = Segment<'_>> {
    let next = move || {
        rest = rest.trim_start_matches(|c: char| !c.is_ascii_alphanumeric() && c != '~' && c != '^');
        let first = rest.chars().next()?;
        let alike = if first.is_ascii_digit() { u8::is_ascii_digit } else { u8::is_ascii_alphabetic };
        let length = if first.is_ascii_alphanumeric() { rest.bytes().take_while(alike).count() } else { 1 };
        let run;
        (run, rest) = rest.split_at(length);
        Some(match first {
            '~' => Segment::Tilde,
            '^' => Segment::Caret,
            '0'..='9' => Segment::Number(run.trim_start_matches('0').len(), run.trim_start_matches('0')),
            _ => Segment::Letters(run),
        })
    };
    std::iter::from_fn(next).chain([Segment::End])
}

#[cfg(test)]
mod tests {
    #[test]
    fn orders_as_rpm_does() {
        let ascending = ["1.0~rc1", "1.0", "1.0^git1", "1.0a", "1.0.1", "1.9", "1.010"];
        assert!(ascending.is_sorted_by(|a, b| super::compare(a, b).is_lt()));
        assert!(super::compare("1_0", "01.0").is_eq());
    }
}
