//! Finds a filter, test or lookup by name, and calls it.

use std::collections::HashMap;
use std::sync::LazyLock;

use ferrible_value::{Error, ErrorKind, Map, Result, Text, Value};

use crate::builtin::{Builtin, Call};
use crate::lazy::{Purpose, catch_undefined};
use crate::syntax::tree::Callee;
use crate::{Environment, PluginKind, Templar, filters, lookups, predicates};

/// Collections whose plugins ansible-core also finds by their short names.
const REDIRECTED: [&str; 2] = ["community.general.", "ansible.utils."];

type Index = HashMap<&'static str, &'static Builtin, foldhash::fast::FixedState>;

fn index(kind: PluginKind) -> &'static Index {
    fn build(tables: &[&'static [Builtin]]) -> Index {
        let mut index = Index::default();
        for builtin in tables.iter().copied().flatten() {
            for name in builtin.names {
                let short = REDIRECTED.iter().find_map(|collection| name.strip_prefix(collection));
                index.extend([*name].into_iter().chain(short).map(|name| (name, builtin)));
            }
        }
        index
    }
    static INDEXES: [LazyLock<Index>; 3] = [
        LazyLock::new(|| build(filters::ALL)),
        LazyLock::new(|| build(predicates::ALL)),
        LazyLock::new(|| build(&[lookups::ALL])),
    ];
    &INDEXES[kind as usize]
}

fn find(kind: PluginKind, name: &str) -> Option<&'static Builtin> {
    let short = name.strip_prefix("ansible.builtin.").or_else(|| name.strip_prefix("ansible.legacy."));
    let moved = name.strip_prefix("ansible.netcommon.").map(|name| format!("ansible.utils.{name}"));
    index(kind).get(short.or(moved.as_deref()).unwrap_or(name)).copied()
}

impl PluginKind {
    /// Whether a plugin of this kind is built in under this name, short or qualified.
    pub fn is_builtin(self, name: &str) -> bool {
        find(self, name).is_some()
    }

    /// The names of the built-in plugins of this kind, sorted.
    pub fn builtin_names(self) -> Vec<&'static str> {
        let mut names: Vec<_> = index(self).keys().copied().collect();
        names.sort_unstable();
        names
    }
}

impl Environment {
    pub(crate) fn callee(&self, kind: PluginKind, name: &str) -> Callee {
        let is_replaced = || {
            !name.starts_with("ansible.builtin.") && self.plugins().iter().any(|plugins| plugins.replaces(kind, name))
        };
        Callee { kind, name: name.into(), builtin: find(kind, name).filter(|_| !is_replaced()) }
    }

    /// Whether a template could use this plugin, built in or not.
    pub fn has_plugin(&self, kind: PluginKind, name: &str) -> Result<bool> {
        Ok(kind.is_builtin(name) || self.provider(kind, name)?.is_some())
    }
}

impl Callee {
    /// What the plugin gives. One that met an undefined value gives that value.
    pub fn call(&self, templar: &Templar, positional: &[Value], keywords: &[(Text, Value)]) -> Result<Value> {
        catch_undefined(self.run(templar, positional, keywords))
    }

    pub fn run(&self, templar: &Templar, positional: &[Value], keywords: &[(Text, Value)]) -> Result<Value> {
        let result = match self.builtin {
            Some(builtin) if self.kind == PluginKind::Lookup => {
                (builtin.run)(Call::new(templar, positional, keywords).ignoring_unknown_keywords())
            }
            Some(builtin) => (builtin.run)(Call::new(templar, positional, keywords)),
            None => {
                let provider = templar.env.provider(self.kind, &self.name)?.ok_or_else(|| self.unknown())?;
                let purpose = if provider.accepts_undefined() { Purpose::Lenient } else { Purpose::Operand };
                let plain = |value| templar.finish(value, purpose);
                let arguments = positional.iter().map(plain).collect::<Result<Vec<_>>>()?;
                let keywords =
                    keywords.iter().map(|(name, value)| Ok((name, plain(value)?))).collect::<Result<Map>>()?;
                templar.note_volatile();
                provider
                    .call(self.kind, &self.name, templar, &arguments, &keywords)
                    .and_then(|result| templar.prepare(&result))
            }
        };
        result.map_err(|error| self.blame(error))
    }

    pub fn unknown(&self) -> Error {
        let Callee { kind, name, .. } = self;
        let error = match kind {
            PluginKind::Lookup => Error::template(format_args!("The lookup plugin '{name}' was not found.")),
            _ => Error::template(format_args!("Syntax error in template: No {kind} named '{name}'.")),
        };
        error.suggest(name, kind.builtin_names())
    }

    fn blame(&self, error: Error) -> Error {
        if matches!(error.kind(), ErrorKind::Undefined | ErrorKind::Template | ErrorKind::Interrupted) {
            return error;
        }
        let Callee { kind, name, .. } = self;
        let is_qualified = *kind != PluginKind::Lookup && self.builtin.is_some() && !name.contains('.');
        let collection = if is_qualified { "ansible.builtin." } else { "" };
        error.context(format_args!("The {kind} plugin '{collection}{name}' failed")).with_kind(ErrorKind::Template)
    }
}

impl Templar<'_> {
    /// Calls a filter or test, whose subject is the first argument.
    pub fn call_plugin(&self, kind: PluginKind, name: &str, arguments: &[Value], keywords: &Map) -> Result<Value> {
        let keywords: Vec<_> = keywords.iter().map(|(name, value)| (name.to_text(), value.clone())).collect();
        self.render(&self.env.callee(kind, name).run(self, arguments, &keywords)?)
    }
}
