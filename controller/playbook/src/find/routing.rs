//! What a collection's `meta/runtime.yml` says about one plugin.

use ferrible_value::notice::{self, Level};
use ferrible_value::{Error, Result, Value};

use super::Kind;

#[derive(Default)]
pub(super) struct Route {
    pub redirect: Option<String>,
    pub deprecation: Option<Removal>,
    pub tombstone: Option<Removal>,
    /// The action that runs a module, when it has another name.
    pub action_plugin: Option<String>,
}

pub(super) struct Removal {
    /// Completes "removed from".
    pub when: String,
    pub advice: String,
}

impl Route {
    pub fn read(collection: &str, entry: &Value) -> Route {
        let text = |key| entry.get(key).and_then(Value::as_str).map(String::from);
        let removal =
            |key| entry.get(key).filter(|notice| notice.is_truthy()).map(|notice| Removal::read(collection, notice));
        Route {
            redirect: text("redirect"),
            deprecation: removal("deprecation"),
            tombstone: removal("tombstone"),
            action_plugin: text("action_plugin"),
        }
    }

    pub fn warn_if_deprecated(&self, name: &str) {
        if let Some(Removal { when, advice }) = &self.deprecation {
            let message = format!("{name} has been deprecated. {advice}");
            notice::emit(Level::Deprecation { removal: Some(when.clone()) }, message.trim_end(), None);
        }
    }

    pub fn refuse_if_removed(&self, kind: Kind, name: &str) -> Result<()> {
        let Some(Removal { when, advice }) = &self.tombstone else { return Ok(()) };
        let what = if kind == Kind::Module { "module".into() } else { format!("{} plugin", kind.name()) };
        let advice =
            if advice.is_empty() { String::new() } else { format!(" {}.", advice.trim().trim_end_matches('.')) };
        Err(Error::new(format!("The '{name}' {what} has been removed.{advice} This feature was removed from {when}.")))
    }
}

impl Removal {
    fn read(collection: &str, notice: &Value) -> Removal {
        let field = |key| notice.get(key).filter(|value| value.is_truthy()).map(Value::to_string);
        let when = match (field("removal_date"), field("removal_version")) {
            (Some(date), _) => format!("collection '{collection}' in a release after {date}"),
            (_, Some(version)) => format!("collection '{collection}' version {version}"),
            _ => format!("collection '{collection}' in a future release"),
        };
        Removal { when, advice: field("warning_text").unwrap_or_default() }
    }
}
