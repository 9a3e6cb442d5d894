//! Filters, tests and lookups from outside this crate.

use std::fmt;

use ferrible_value::{Map, Result, Value};

use crate::Templar;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum PluginKind {
    Filter,
    Test,
    Lookup,
}

impl fmt::Display for PluginKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            PluginKind::Filter => "filter",
            PluginKind::Test => "test",
            PluginKind::Lookup => "lookup",
        })
    }
}

/// A provider of plugins. Names come as the template wrote them, short or qualified.
pub trait Plugins: Send + Sync {
    /// Asked when a template reaches a name that isn't built in.
    fn has(&self, kind: PluginKind, name: &str) -> Result<bool>;

    /// Whether one of these plugins wins over the built-in with this name. Asked when a template is compiled.
    fn replaces(&self, _kind: PluginKind, _name: &str) -> bool {
        false
    }

    /// Whether an argument may be, or hold, an undefined value or `hostvars`. If not, the first makes the result
    /// undefined without a call, and the second is rendered whole.
    fn accepts_undefined(&self) -> bool {
        false
    }

    /// Whether `call` also reaches ansible-core's own plugins, under their full names, for what only they can know.
    fn has_originals(&self) -> bool {
        false
    }

    /// The arguments are fully rendered. A filter's or test's first is its subject; a lookup's are its terms, and it
    /// answers with a list. An error of the kind `Undefined` becomes an undefined value.
    fn call(
        &self,
        kind: PluginKind,
        name: &str,
        templar: &Templar,
        arguments: &[Value],
        keywords: &Map,
    ) -> Result<Value>;
}
