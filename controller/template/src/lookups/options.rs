//! The options of lookups that also take them inside a term, as in `'user section=db'`.

use ferrible_value::{Error, Map, Result, Text, Value};

use crate::pairs::Pairs;

#[derive(Clone)]
pub(super) struct Options(pub Map);

impl Options {
    /// These options with those that the term writes, and the rest of the term.
    pub fn with_term(
        &self,
        term: &str,
        known: &[&str],
        unknown: impl Fn(&str) -> String,
    ) -> Result<(Options, Option<String>)> {
        let unbalanced = |_| Error::new(format_args!("unbalanced quotes or Jinja delimiters in '{term}'"));
        let Pairs { options: written, rest } = Pairs::parse(term, false).map_err(unbalanced)?;
        let mut options = self.clone();
        for (name, value) in written {
            if !known.contains(&name.as_str()) {
                return Err(Error::new(unknown(&name)));
            }
            options.0.insert(name, value);
        }
        Ok((options, rest))
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.get(name).filter(|value| !value.is_none())
    }

    pub fn text(&self, name: &str, default: &str) -> Text {
        self.get(name).map_or_else(|| default.into(), Value::to_text)
    }

    pub fn integer(&self, name: &str) -> Result<Option<i64>> {
        self.typed(name, Value::to_int)
    }

    pub fn flag(&self, name: &str, default: bool) -> Result<bool> {
        Ok(self.typed(name, Value::to_bool)?.unwrap_or(default))
    }

    fn typed<T>(&self, name: &str, convert: impl Fn(&Value) -> Option<T>) -> Result<Option<T>> {
        let invalid = |value| Error::new(format_args!("The option '{name}' has an invalid value: {value:?}"));
        self.get(name).map(|value| convert(value).ok_or_else(|| invalid(value))).transpose()
    }
}

impl crate::builtin::Parameter<'_> for Options {
    fn bind(call: &mut crate::builtin::Call, name: &str) -> Result<Options> {
        crate::builtin::Keywords::bind(call, name)?.resolve(call.templar).map(Options)
    }
}
