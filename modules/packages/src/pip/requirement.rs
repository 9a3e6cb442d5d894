//! Requirement specifiers, read far enough to tell whether one is met.

use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::version::Pep440;

const OPERATORS: [char; 5] = ['<', '>', '=', '!', '~'];

pub struct Requirement {
    pub text: String,
}

/// Mends what a list's commas split, as in `a>1,<2` and `a[b,c]`, and applies the `version` option.
pub fn list(names: &[String], version: Option<&str>) -> Result<Vec<Requirement>> {
    let mut list: Vec<Requirement> = Vec::new();
    for piece in names.iter().flat_map(|name| name.split(',')).map(str::trim).filter(|piece| !piece.is_empty()) {
        match list.last_mut() {
            Some(Requirement { text }) if piece.starts_with(OPERATORS) || text.rfind('[') > text.rfind(']') => {
                *text += &format!(",{piece}");
            }
            _ => list.push(Requirement { text: piece.into() }),
        }
    }
    match (version.filter(|version| !version.is_empty()), &mut list[..]) {
        (None, _) | (_, []) => {}
        (Some(_), [only]) if only.text.contains(OPERATORS) => {
            bail!("The 'version' argument conflicts with any version specifier provided along with a package name.")
        }
        (Some(version), [only]) => {
            only.text += &format!("{}{version}", if version.starts_with(OPERATORS) { "" } else { "==" })
        }
        _ => bail!("'version' argument is ambiguous when installing multiple package distributions."),
    }
    Ok(list)
}

impl Requirement {
    pub fn is_from_version_control(&self) -> bool {
        ["git+", "hg+", "svn+", "bzr+"].iter().any(|scheme| self.text.starts_with(scheme))
    }

    /// Whether a line of `pip list --format=freeze` meets it.
    pub fn is_met(&self, listed: &str) -> bool {
        let text = self.text.split(';').next().unwrap_or_default();
        let (name, clauses) = text.split_at(text.find(OPERATORS).unwrap_or(text.len()));
        let name = normalize(name.split('[').next().unwrap_or_default());
        listed.lines().filter_map(|line| line.split_once("==")).any(|(other, version)| {
            normalize(other) == name && clauses.split_terminator(',').all(|clause| allows(clause.trim(), version))
        })
    }
}

fn normalize(name: &str) -> String {
    name.trim().to_lowercase().replace(['_', '.'], "-")
}

fn allows(clause: &str, version: &str) -> bool {
    let (operator, bound) = clause.split_at(clause.len() - clause.trim_start_matches(OPERATORS).len());
    let bound = bound.trim();
    let begins = |prefix: &str| format!("{version}.").starts_with(&format!("{prefix}."));
    if let Some(prefix) = bound.strip_suffix(".*") {
        return begins(prefix) == (operator == "==");
    }
    let public = version.split('+').next().filter(|_| !bound.contains('+')).unwrap_or(version);
    let (Ok(have), Ok(want)) = (Pep440::parse(public), Pep440::parse(bound)) else { return version == bound };
    match operator {
        "<" => have < want,
        "<=" => have <= want,
        ">" => have > want,
        ">=" => have >= want,
        "!=" => have != want,
        "~=" => have >= want && begins(bound.rsplit_once('.').map_or(bound, |(prefix, _)| prefix)),
        _ => have == want,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn mends_lists_and_checks_versions() {
        let names = ["My_Lib[a", "b]>1", "<2", "my-lib~=1.2", "my.lib==1.*", "my-lib~=1.2.0", "my-lib!=1.10", "other"];
        let list = super::list(&names.map(String::from), None).unwrap();
        assert_eq!(list[0].text, "My_Lib[a,b]>1,<2");
        let met: Vec<_> = list.iter().map(|requirement| requirement.is_met("my-lib==1.10.0\n")).collect();
        assert_eq!(met, [true, true, true, false, false, false]);
    }
}
