//! The built-in lookups, and the ways to call one: `lookup()`, `query()` and `with_*`.

mod config;
mod csvfile;
mod dict;
mod env;
mod file;
mod fileglob;
mod first_found;
mod flattened;
mod indexed_items;
mod ini;
mod inventory_hostnames;
mod items;
mod list;
mod nested;
mod options;
mod password;
mod pipe;
mod random_choice;
mod sequence;
mod subelements;
mod template;
mod together;
mod unvault;
mod varnames;
mod vars;

use std::path::PathBuf;

use ferrible_value::{Error, ErrorKind, Result, Text, Value, notice};

use crate::builtin::{Builtin, Keywords};
use crate::lazy::Purpose;
use crate::{PluginKind, Templar, search};

pub(crate) const ALL: &[Builtin] = &[
    config::LOOKUP,
    csvfile::LOOKUP,
    dict::LOOKUP,
    env::LOOKUP,
    file::LOOKUP,
    fileglob::LOOKUP,
    first_found::LOOKUP,
    flattened::LOOKUP,
    indexed_items::LOOKUP,
    ini::LOOKUP,
    inventory_hostnames::LOOKUP,
    items::LOOKUP,
    list::LOOKUP,
    nested::LOOKUP,
    password::LOOKUP,
    pipe::LINES,
    pipe::LOOKUP,
    random_choice::LOOKUP,
    sequence::LOOKUP,
    subelements::LOOKUP,
    template::LOOKUP,
    together::LOOKUP,
    unvault::LOOKUP,
    varnames::LOOKUP,
    vars::LOOKUP,
];

impl Templar<'_> {
    /// The items of `with_NAME`, given its terms as they were written.
    pub fn lookup(&self, name: &str, terms: Value) -> Result<Vec<Value>> {
        let is_first_found = name.rsplit('.').next() == Some("first_found");
        let run = || {
            let terms = match self.prepare(&terms)? {
                Value::Undefined(_) if is_first_found => Vec::new(),
                terms if terms.type_name() == "list" => self.iterate(&terms)?.into_vec(),
                term => vec![term],
            };
            let options = is_first_found.then(|| (first_found::IN_LOOP.into(), true.into()));
            let found = self.run_lookup(name, &terms, options.as_slice())?;
            Ok(self.finish(&found, Purpose::Result)?.as_items().to_vec())
        };
        self.outermost(run).map_err(|error: Error| error.at(terms.origin()))
    }

    fn run_lookup(&self, name: &str, terms: &[Value], options: &[(Text, Value)]) -> Result<Value> {
        let callee = self.env.callee(PluginKind::Lookup, name);
        self.side_effect()?;
        self.nested(|| callee.run(self, terms, options))
    }

    /// A file that a lookup names.
    fn find_for_lookup(&self, subdir: &str, name: &str) -> Result<PathBuf> {
        search::find_file(&self.search_path(), subdir, name)
    }
}

/// `lookup('env', 'A', 'B')`: one result as it is, several strings joined by commas, and anything else as a list.
pub(crate) fn lookup(
    templar: &Templar,
    name: Text,
    terms: &[Value],
    wantlist: bool,
    errors: Text,
    options: Keywords,
) -> Result<Value> {
    let found = match templar.run_lookup(&name, terms, &options.0) {
        Ok(found) => found,
        Err(error) if errors == "strict" || is_beyond_ignoring(templar, &name, &error)? => return Err(error),
        Err(error) => {
            let message = format!("An error occurred while running the lookup plugin '{name}': {error}");
            if errors == "warn" {
                notice::warn(message)
            } else {
                notice::verbose(3, message)
            }
            return Ok(if wantlist { Vec::new().into() } else { Value::None });
        }
    };
    if wantlist {
        return Ok(found);
    }
    let Value::List(results) = templar.open(&found)? else { return Ok(found) };
    Ok(match (&*results, results.iter().map(Value::as_str).collect::<Option<Vec<_>>>()) {
        ([only], _) => only.clone(),
        ([_, ..], Some(texts)) => texts.join(",").into(),
        _ => results.into(),
    })
}

/// `errors='ignore'` hides a lookup's own failures, and not a misspelt name or an undefined term.
fn is_beyond_ignoring(templar: &Templar, name: &str, error: &Error) -> Result<bool> {
    templar.side_effect()?;
    Ok(matches!(error.kind(), ErrorKind::Undefined | ErrorKind::Interrupted)
        || !templar.env.has_plugin(PluginKind::Lookup, name)?)
}

/// `query('env', 'A')` is always a list.
pub(crate) fn query(
    templar: &Templar,
    name: Text,
    terms: &[Value],
    errors: Text,
    mut options: Keywords,
) -> Result<Value> {
    options.0.retain(|(name, _)| name != "wantlist");
    lookup(templar, name, terms, true, errors, options)
}

/// The items of lists in place of those lists, one level deep.
pub(crate) fn splice(values: &[Value]) -> Vec<Value> {
    values.iter().flat_map(|value| value.as_list().map_or(std::slice::from_ref(value), |list| list)).cloned().collect()
}
