//! The documentation of a module that isn't written in Rust, read without running Python.

use std::path::{Path, PathBuf};

use ferrible_pycompat::text;
use ferrible_value::{Error, Result, yaml};
use serde_json::Value;

use crate::Page;
use crate::page::{entries, paragraphs};

impl Page {
    /// From the module's `DOCUMENTATION`, `EXAMPLES` and `RETURN`, or from a YAML file beside it.
    /// `find_fragment` gives the file of a documentation fragment, by its name without a section.
    pub fn from_file(name: &str, file: &Path, find_fragment: &dyn Fn(&str) -> Option<PathBuf>) -> Result<Self> {
        let load = || {
            let sidecar =
                ["yml", "yaml"].map(|extension| file.with_extension(extension)).into_iter().find(|path| path.is_file());
            let [mut doc, examples, returns] = match sidecar {
                Some(path) => parse(&read(&path)?)
                    .map(|all| ["DOCUMENTATION", "EXAMPLES", "RETURN"].map(|key| all[key].clone()))?,
                None => {
                    let source = read(file)?;
                    let section = |variable| parse(&constant(&source, variable).unwrap_or_default());
                    [section("DOCUMENTATION")?, constant(&source, "EXAMPLES").into(), section("RETURN")?]
                }
            };
            if !doc.is_object() {
                return Err(Error::new("it has no DOCUMENTATION"));
            }
            extend_with_fragments(&mut doc, find_fragment)?;
            Ok(Self::new(name, Some(file), doc, examples, returns))
        };
        load()
            .map_err(|error| error.context(format!("Unable to read the documentation of {name} in {}", file.display())))
    }
}

fn read(path: &Path) -> Result<String> {
    Ok(text::from_bytes(&std::fs::read(path).map_err(Error::new)?).replace("\r\n", "\n"))
}

pub(crate) fn parse(source: &str) -> Result<Value> {
    serde_json::to_value(yaml::parse(source)?).map_err(Error::new)
}

/// The text of `VARIABLE = r'''...'''`.
fn constant(source: &str, variable: &str) -> Option<String> {
    source.match_indices(variable).find_map(|(at, _)| {
        source[..at].trim_end_matches(' ').chars().next_back().is_none_or(|before| before == '\n').then_some(())?;
        let value = source[at + variable.len()..].trim_start().strip_prefix('=')?.trim_start();
        let literal = value.trim_start_matches(['r', 'u']);
        let (quote, rest) =
            ["'''", "\"\"\""].into_iter().find_map(|quote| Some((quote, literal.strip_prefix(quote)?)))?;
        let body = rest.split_once(quote)?.0;
        if value.starts_with('r') {
            return Some(body.to_owned());
        }
        let unescape = |piece: &str| piece.replace("\\\n", "").replace("\\'", "'").replace("\\\"", "\"");
        Some(body.split("\\\\").map(unescape).collect::<Vec<_>>().join("\\"))
    })
}

fn extend_with_fragments(doc: &mut Value, find_fragment: &dyn Fn(&str) -> Option<PathBuf>) -> Result<()> {
    for name in paragraphs(&doc["extends_documentation_fragment"].take()) {
        // "ns.collection.files.owner" is the section OWNER of the fragment "ns.collection.files".
        let whole = find_fragment(&name).map(|file| (file, "DOCUMENTATION".to_owned()));
        let found = whole.or_else(|| {
            name.rsplit_once('.').and_then(|(name, section)| Some((find_fragment(name)?, section.to_uppercase())))
        });
        let fragment = match found {
            Some((file, variable)) => parse(&constant(&read(&file)?, &variable).unwrap_or_default())?,
            None if name.matches('.').count() >= 2 && !name.starts_with("ansible.builtin.") => {
                return Err(Error::new(format!("unknown doc_fragment '{name}': is its collection installed?")));
            }
            // It may be ansible-core's own, and ansible-core need not be installed.
            None => {
                serde_json::json!({"notes": [format!("It also has what the fragment `{name}` documents, which was not found.")]})
            }
        };
        merge(doc, &fragment);
    }
    Ok(())
}

fn merge(own: &mut Value, shared: &Value) {
    match (own, shared) {
        (own @ Value::Null, _) => *own = shared.clone(),
        (Value::Object(own), _) => {
            for (key, value) in entries(shared) {
                match (own.entry(key).or_insert(Value::Null), value) {
                    (Value::Array(own), Value::Array(more)) if ["notes", "requirements"].contains(&key) => {
                        own.extend_from_slice(more)
                    }
                    (own, _) => merge(own, value),
                }
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::constant;

    #[test]
    fn only_an_assignment_counts() {
        let source =
            "# DOCUMENTATION = '''no'''\nclass A:\n    DOCUMENTATION = r'''\\a'''\nRETURN=\"\"\"\\\nb\\\\c\"\"\"";
        assert_eq!(constant(source, "DOCUMENTATION").as_deref(), Some("\\a"));
        assert_eq!(constant(source, "RETURN").as_deref(), Some("b\\c"));
        assert_eq!(constant(source, "EXAMPLES"), None);
    }
}
