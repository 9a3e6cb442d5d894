//! `with_first_found: [Debian.yml, default.yml]` gives the first that exists. It passes over a name that is
//! undefined, which `lookup('first_found')` does not.

use ferrible_value::{Error, Map, Result, Text, Value, paths};

use crate::Templar;
use crate::builtin::{Builtin, Keywords, builtin};
use crate::search::path_of;

/// The option that marks a call as `with_first_found`.
pub(super) const IN_LOOP: &str = "_in_loop";

pub(super) const LOOKUP: Builtin = builtin!(first_found(templar, terms, options));

fn first_found(templar: &Templar, terms: &[Value], options: Keywords) -> Result<Vec<Value>> {
    let options: Map = options.0.into_iter().collect();
    if !options.contains_key(IN_LOOP) {
        terms.iter().chain(options.values()).try_for_each(|term| templar.resolve(term).map(drop))?;
    }
    let action = templar.root_scope().action().unwrap_or_default();
    let subdir = [("template", "templates"), ("var", "vars")].into_iter().find(|(word, _)| action.contains(word));
    let mut search = Search { templar, options: options.clone(), candidates: Vec::new() };
    match terms {
        [] => search.add(&Map::new().into())?,
        terms => terms.iter().try_for_each(|term| search.add(term))?,
    }
    let find = |name: &Text| templar.find_for_lookup(subdir.map_or("files", |(_, subdir)| subdir), name).ok();
    let skip = search.options.get("skip").map(|skip| templar.resolve(skip)).transpose()?;
    match search.candidates.iter().find_map(find) {
        Some(path) => Ok(vec![paths::absolute(&path).as_path().into()]),
        None if skip.and_then(|skip| skip.to_bool()) == Some(true) => Ok(Vec::new()),
        None => Err(Error::new("No file was found when using first_found.")),
    }
}

struct Search<'a> {
    templar: &'a Templar<'a>,
    /// `files`, `paths` and `skip`, as the last term that was a dictionary left them.
    options: Map,
    candidates: Vec<Text>,
}

impl Search<'_> {
    fn add(&mut self, term: &Value) -> Result<()> {
        if let Value::Undefined(_) = term {
            return Ok(());
        }
        let files = match self.templar.open(term)? {
            Value::List(terms) => return self.templar.nested(|| terms.iter().try_for_each(|term| self.add(term))),
            Value::Map(options) => {
                self.options.update(&options);
                self.names(self.options.get("files"), &[',', ';'])?
            }
            name @ Value::Str(_) => self.names(Some(&name), &[',', ';'])?,
            other => {
                let kind = other.type_name();
                return Err(Error::new(format_args!(
                    "Invalid term supplied. A string, dict or list is required, not '{kind}'."
                )));
            }
        };
        let folders = self.names(self.options.get("paths"), &[',', ':', ';'])?;
        if folders.is_empty() {
            self.candidates.extend(files);
            return Ok(());
        }
        for folder in folders {
            self.candidates.extend(files.iter().map(|file| Text::from(path_of(&folder).join(path_of(file)).as_path())));
        }
        Ok(())
    }

    fn names(&self, value: Option<&Value>, separators: &[char]) -> Result<Vec<Text>> {
        match value
            .filter(|value| !matches!(value, Value::Undefined(_)))
            .map(|value| self.templar.open(value))
            .transpose()?
        {
            None | Some(Value::None | Value::Omit) => Ok(Vec::new()),
            Some(Value::List(items)) => {
                let inner = items.iter().map(|item| self.templar.nested(|| self.names(Some(item), separators)));
                Ok(inner.collect::<Result<Vec<_>>>()?.concat())
            }
            Some(other) => {
                Ok(other.to_text().split(separators).filter(|name| !name.is_empty()).map(Text::from).collect())
            }
        }
    }
}
