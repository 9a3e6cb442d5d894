//! Python's `glob.glob`, without `**`.

use std::path::Path;

use crate::{fnmatch, text};

/// The paths that match `pattern`, sorted. A wildcard matches a leading dot only if the pattern spells it out.
pub fn glob(pattern: &str) -> Vec<String> {
    let mut paths = vec![String::new()];
    for (index, part) in pattern.split('/').enumerate() {
        let separator = if index == 0 { "" } else { "/" };
        let extend = |path: &String| {
            let folder = format!("{path}{separator}");
            let names = if fnmatch::has_magic(part) { matching_names(&folder, part) } else { vec![part.to_owned()] };
            names.into_iter().map(move |name| format!("{folder}{name}"))
        };
        paths = paths.iter().flat_map(extend).collect();
    }
    paths.retain(|path| Path::new(&text::to_os(path)).symlink_metadata().is_ok());
    paths.sort();
    paths
}

fn matching_names(folder: &str, pattern: &str) -> Vec<String> {
    let entries = std::fs::read_dir(text::to_os(if folder.is_empty() { "." } else { folder }));
    let names = entries.into_iter().flatten().flatten().map(|entry| text::from_os(&entry.file_name()).into_owned());
    names
        .filter(|name| (pattern.starts_with('.') || !name.starts_with('.')) && fnmatch::matches(name, pattern))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::glob;

    #[test]
    fn matches_part_by_part() {
        assert_eq!(glob("s?c/glo*.rs"), ["src/glob.rs"]);
        assert_eq!(glob("s*/"), ["src/"]);
        assert!(glob("").is_empty() && glob("Cargo.toml/*").is_empty());
    }
}
