//! Stanzas of `Field: value` lines, as in dpkg's status file and a package's control file.

#[derive(Clone, Copy)]
pub struct Stanza<'a>(&'a str);

pub fn stanzas(text: &str) -> impl Iterator<Item = Stanza<'_>> {
    text.split("\n\n").map(|stanza| stanza.trim_start_matches('\n')).filter(|stanza| !stanza.is_empty()).map(Stanza)
}

impl<'a> Stanza<'a> {
    /// A field's value, with its continuation lines; empty if it is missing.
    pub fn get(self, name: &str) -> &'a str {
        let mut offset = 0;
        for line in self.0.split_inclusive('\n') {
            if line.strip_prefix(name).is_some_and(|rest| rest.starts_with(':')) {
                let rest = &self.0[offset + line.len()..];
                let continued = rest.split_inclusive('\n').take_while(|line| line.starts_with([' ', '\t']));
                let end = offset + line.len() + continued.map(str::len).sum::<usize>();
                return self.0[offset + name.len() + 1..end].trim();
            }
            offset += line.len();
        }
        ""
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_fields_and_their_continuations() {
        let text = "Package-Type: x\nPackage: a\nDepends: b,\n c\nDescription: d\n Version: no\n\n\nPackage: e";
        let all: Vec<_> =
            super::stanzas(text).map(|s| [s.get("Package"), s.get("Depends"), s.get("Version")]).collect();
        assert_eq!(all, [["a", "b,\n c", ""], ["e", "", ""]]);
    }
}
