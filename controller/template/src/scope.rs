//! Where variables come from.

use std::sync::Arc;

use ferrible_value::{Map, Object, Result, Text, Value};

/// A set of variables as they were written, templates and all.
pub trait Scope: Send + Sync {
    fn get(&self, name: &str) -> Option<Value>;
    fn names(&self) -> Vec<Text>;

    /// The action of the task that is being rendered, by which `first_found` chooses where to look.
    fn action(&self) -> Option<Text> {
        None
    }

    /// The hosts that these patterns match, for the `inventory_hostnames` lookup.
    fn select_hosts(&self, _patterns: &[Text]) -> Result<Vec<Text>> {
        Ok(Vec::new())
    }

    /// Called before a lookup, or a filter or test that reads the controller's files. An error stops the rendering.
    fn before_side_effect(&self) -> Result<()> {
        Ok(())
    }
}

impl Scope for Map {
    fn get(&self, name: &str) -> Option<Value> {
        (**self).get(name).cloned()
    }

    fn names(&self) -> Vec<Text> {
        self.keys().map(Value::to_text).collect()
    }
}

/// Some variables on top of others.
pub struct Overlay<'a> {
    pub top: &'a dyn Scope,
    pub base: &'a dyn Scope,
}

impl Scope for Overlay<'_> {
    fn get(&self, name: &str) -> Option<Value> {
        self.top.get(name).or_else(|| self.base.get(name))
    }

    fn names(&self) -> Vec<Text> {
        let mut names = self.base.names();
        names.extend(self.top.names().into_iter().filter(|name| self.base.get(name).is_none()));
        names
    }

    fn action(&self) -> Option<Text> {
        self.base.action()
    }

    fn select_hosts(&self, patterns: &[Text]) -> Result<Vec<Text>> {
        self.base.select_hosts(patterns)
    }

    fn before_side_effect(&self) -> Result<()> {
        self.top.before_side_effect().and_then(|()| self.base.before_side_effect())
    }
}

/// A scope as a mapping whose entries templates render on demand, each within that scope: a host in `hostvars`.
pub fn scope_value(scope: Arc<dyn Scope>) -> Value {
    Value::Object(Arc::new(ScopeView(scope)))
}

pub(crate) struct ScopeView(pub Arc<dyn Scope>);

impl Object for ScopeView {
    fn type_name(&self) -> &'static str {
        "HostVarsVars"
    }

    fn get(&self, key: &Value) -> Option<Value> {
        self.0.get(key.as_str()?)
    }

    fn keys(&self) -> Option<Vec<Value>> {
        Some(self.0.names().into_iter().map(Value::Str).collect())
    }
}
