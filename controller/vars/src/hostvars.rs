use std::sync::Arc;

use ferrible_value::{Object, Value};

use crate::{Scope, Store};

/// `hostvars`: a view of the store, never a copy.
pub(crate) struct HostVars(pub(crate) Arc<Store>);

impl Object for HostVars {
    fn type_name(&self) -> &'static str {
        "HostVars"
    }

    fn get(&self, key: &Value) -> Option<Value> {
        let host = self.0.inventory().host_id(key.as_str()?)?;
        Some(match Scope::of_host(self.0.clone(), host, None) {
            Ok(scope) => ferrible_template::scope_value(Arc::new(scope)),
            Err(error) => Value::Undefined(error),
        })
    }

    fn keys(&self) -> Option<Vec<Value>> {
        let inventory = self.0.inventory();
        let hosts = inventory.hosts().map(|host| inventory.host(host)).filter(|host| !host.implicit);
        Some(hosts.map(|host| host.name.clone().untrusted().into()).collect())
    }
}
