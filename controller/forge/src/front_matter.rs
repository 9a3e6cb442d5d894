//! The manifest at the top of a single file, as cargo-script writes it.
//!
//! ```text
//! ---
//! [dependencies]
//! semver = "1"
//! ---
//! ```

/// A file taken apart. Each part has blank lines where the other stood, so that errors keep their line numbers.
#[derive(Debug, PartialEq)]
pub(crate) struct Parts {
    pub manifest: String,
    pub code: String,
}

fn dashes(line: &str) -> usize {
    line.len() - line.trim_start_matches('-').len()
}

pub(crate) fn split(source: &str) -> Result<Parts, String> {
    let lines: Vec<&str> = source.split_inclusive('\n').collect();
    let has_shebang = source.starts_with("#!") && !source[2..].trim_start().starts_with('[');
    let first = (usize::from(has_shebang)..lines.len()).find(|&number| !lines[number].trim().is_empty());
    let Some(open) = first.filter(|&number| dashes(lines[number]) >= 3) else {
        return Ok(Parts { manifest: String::new(), code: source.to_owned() });
    };
    let (fence, language) = lines[open].split_at(dashes(lines[open]));
    if !matches!(language.trim(), "" | "cargo") {
        return Err(format!("line {}: front matter must be for cargo, not for '{}'", open + 1, language.trim()));
    }
    let close = (open + 1..lines.len()).find(|&number| lines[number].trim_end() == fence);
    let close =
        close.ok_or_else(|| format!("line {}: the front matter is not closed by a line of {fence}", open + 1))?;
    Ok(Parts {
        manifest: "\n".repeat(open + 1) + &lines[open + 1..close].concat(),
        code: "\n".repeat(close + 1) + &lines[close + 1..].concat(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_parts_keep_their_lines() {
        let parts =
            split("#!/usr/bin/env cargo\r\n\r\n---- cargo\r\na = '''\r\n---\r\n'''\r\n---- \r\nfn main() {}").unwrap();
        assert_eq!(parts.manifest, "\n\n\na = '''\r\n---\r\n'''\r\n");
        assert_eq!(parts.code, "\n\n\n\n\n\n\nfn main() {}");
    }

    #[test]
    fn front_matter_comes_first_or_not_at_all() {
        for source in ["", "#![allow(unused)]\n---\n---\n", "/*\n---\n---\n*/"] {
            assert_eq!(split(source).unwrap(), Parts { manifest: String::new(), code: source.to_owned() });
        }
    }

    #[test]
    fn a_broken_fence_is_named() {
        assert_eq!(split("\n---\na = 1\n").unwrap_err(), "line 2: the front matter is not closed by a line of ---");
        assert!(split("---yaml\n---\n").unwrap_err().contains("'yaml'"));
    }
}
