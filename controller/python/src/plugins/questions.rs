//! What a plugin may ask the controller while it runs. Variables cross one at a time, and only when they are read.

use std::sync::Arc;

use ferrible_template::Scope;
use ferrible_value::{Error, Loader, Map, Object, Result, Value, notice};

use super::wire;

pub(super) fn answer(question: &Map, scope: &dyn Scope, loader: &Loader) -> Result<Value> {
    let detail = |name: &str| (**question).get(name).unwrap_or(&Value::None);
    let hostvars = || object(scope.get("hostvars"));
    let host = || object(hostvars()?.get(detail("host")));
    let is_own = detail("host").is_none();
    Ok(match detail("ask").as_str().unwrap_or_default() {
        "variable" => {
            let name = detail("name");
            let found = if is_own {
                name.as_str().and_then(|name| scope.get(name))
            } else {
                host().and_then(|host| host.get(name))
            };
            found.iter().map(wire::encode).collect::<Result<_>>()?
        }
        "names" if is_own => scope.names().into_iter().collect(),
        "names" => host().and_then(|host| host.keys()).unwrap_or_default().into(),
        "hosts" => hostvars().and_then(|hostvars| hostvars.keys()).unwrap_or_default().into(),
        "has_host" => host().is_some().into(),
        "decrypt" => hex::encode(loader.keyring().decrypt(detail("text").to_text().as_bytes())?).into(),
        "warn" => {
            notice::warn(detail("message"));
            Value::None
        }
        other => return Err(Error::new(format_args!("unknown question '{other}'"))),
    })
}

fn object(value: Option<Value>) -> Option<Arc<dyn Object>> {
    if let Value::Object(object) = value? { Some(object) } else { None }
}
