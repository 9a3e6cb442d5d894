//! The names that Python source may import. A name too many is harmless, since nothing is found for it.

/// Each imported name in full. `own_name` is the source's, for relative imports.
pub(crate) fn written(source: &str, own_name: &str, is_package: bool) -> Vec<String> {
    let mut names = Vec::new();
    for statement in statements(source) {
        let first_words = |list: &str| {
            list.split(',').filter_map(|item| item.split_whitespace().next()).map(str::to_owned).collect::<Vec<_>>()
        };
        if let Some(list) = statement.strip_prefix("import ") {
            names.extend(first_words(list));
        } else if let Some((from, list)) = statement.strip_prefix("from ").and_then(|rest| rest.split_once(" import "))
        {
            let from = absolute(from.trim(), own_name, is_package);
            names.extend(first_words(list).into_iter().map(|item| format!("{from}.{item}")));
        }
    }
    names
}

/// Those of Ansible's, and each package above them and above the source itself.
pub(crate) fn names(source: &str, own_name: &str, is_package: bool) -> Vec<String> {
    let mut names = written(source, own_name, is_package);
    names.push(own_name.to_owned());
    let with_packages = |name: &String| {
        name.match_indices('.')
            .map(|(dot, _)| &name[..dot])
            .chain([name.as_str()])
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    names
        .iter()
        .filter(|name| name.starts_with("ansible"))
        .flat_map(with_packages)
        .filter(|name| name != own_name)
        .collect()
}

/// Each import statement on one line, without its comments and brackets.
fn statements(source: &str) -> Vec<String> {
    let mut lines = source.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
    let mut statements = Vec::new();
    while let Some(line) = lines.next() {
        let mut statement = line.strip_prefix("try:").unwrap_or(line).trim_start().to_owned();
        if !(statement.starts_with("import ")
            || statement.starts_with("from ") && statement.contains(" import")
            || statement.starts_with("from ") && statement.ends_with('\\'))
        {
            continue;
        }
        // Prose in a docstring can begin with "import" and leave a bracket open, but never names a package.
        let is_code = statement.contains("ansible") || statement.starts_with("from .");
        while is_code && (statement.ends_with('\\') || statement.contains('(') && !statement.contains(')')) {
            let Some(more) = lines.next() else { break };
            statement = format!("{} {more}", statement.trim_end_matches('\\'));
        }
        statements.extend(statement.replace(['(', ')'], " ").split(';').map(|part| part.trim().to_owned()));
    }
    statements
}

fn absolute(from: &str, own_name: &str, is_package: bool) -> String {
    let rest = from.trim_start_matches('.');
    let dots = from.len() - rest.len();
    if dots == 0 {
        return from.to_owned();
    }
    let own: Vec<_> = own_name.split('.').collect();
    let base = &own[..own.len().saturating_sub(dots - usize::from(is_package))];
    base.iter().copied().chain(Some(rest).filter(|rest| !rest.is_empty())).collect::<Vec<_>>().join(".")
}

#[cfg(test)]
mod tests {
    use super::names;

    #[test]
    fn every_form_of_import() {
        let source = "\
import os, ansible.module_utils.one as one
from ..module_utils.two import (  # why
    a,
    b as c,
)
def late():
    from ansible_collections.x.y.plugins.module_utils \\
        import three\r
try: from . import sibling
";
        let found = names(source, "ansible_collections.a.b.plugins.modules.m", false);
        for name in [
            "ansible.module_utils.one",
            "ansible_collections.a.b.plugins.module_utils",
            "ansible_collections.a.b.plugins.module_utils.two",
            "ansible_collections.a.b.plugins.module_utils.two.b",
            "ansible_collections.x.y.plugins.module_utils.three",
            "ansible_collections.a.b.plugins.modules.sibling",
        ] {
            assert!(found.iter().any(|found| found == name), "{name} is not in {found:?}");
        }
        assert!(!found.iter().any(|name| name == "os"));
    }

    #[test]
    fn a_package_is_its_own_base() {
        assert!(
            names("from .inner import x", "ansible.module_utils.pkg", true)
                .contains(&"ansible.module_utils.pkg.inner".into())
        );
    }
}
