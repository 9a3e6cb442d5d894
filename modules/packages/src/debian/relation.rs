//! One alternative of a `Depends` or `Provides` field, such as `libc6:any (>= 2.36)`.

use super::version;

pub struct Relation<'a> {
    pub name: &'a str,
    operator: &'a str,
    pub version: &'a str,
}

impl<'a> Relation<'a> {
    pub fn parse(text: &'a str) -> Self {
        let (name, bound) = text.split_once('(').unwrap_or((text, ""));
        let bound = bound.trim().trim_end_matches(')');
        let version = bound.trim_start_matches(['<', '=', '>']);
        let operator = &bound[..bound.len() - version.len()];
        Self { name: name.split(':').next().unwrap_or(name).trim(), operator, version: version.trim() }
    }

    /// Whether a package, or a provided name, of that version will do. A name provided without a version is "".
    pub fn accepts(&self, name: &str, offered: &str) -> bool {
        let order = || version::compare(offered, self.version);
        name == self.name
            && match self.operator {
                "" => true,
                _ if offered.is_empty() => false,
                "<<" => order().is_lt(),
                "<=" | "<" => order().is_le(),
                ">=" | ">" => order().is_ge(),
                ">>" => order().is_gt(),
                _ => order().is_eq(),
            }
    }
}
