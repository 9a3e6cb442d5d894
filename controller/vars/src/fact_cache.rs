//! The `jsonfile` fact cache, in ansible-core's own format, so that either engine reads what the other wrote.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::Duration;

use ferrible_config::{Config, settings};
use ferrible_value::{Error, Map, Result, Value, json, map, notice, paths};

/// The version of ansible-core's format, which begins each file's name.
const SCHEMA: &str = "s1_";

pub struct FactCache {
    folder: PathBuf,
    prefix: String,
    /// `None` when entries never expire.
    lifetime: Option<Duration>,
}

impl FactCache {
    /// `None` for the `memory` cache, which is the store itself.
    pub fn open(config: &Config) -> Result<Option<FactCache>> {
        let plugin = config.get(&settings::CACHE_PLUGIN);
        match plugin.trim_start_matches("ansible.builtin.").trim_start_matches("ansible.legacy.") {
            "memory" => return Ok(None),
            "jsonfile" => {}
            _ => {
                let error = Error::options(format!("The fact cache plugin '{plugin}' is not supported."));
                return Err(error.with_help("Set fact_caching to 'memory' or 'jsonfile'."));
            }
        }
        let Some(folder) = config.get(&settings::CACHE_PLUGIN_CONNECTION) else {
            return Err(Error::options("The jsonfile fact cache needs a folder: set fact_caching_connection."));
        };
        let folder = paths::resolve(&folder, None);
        std::fs::create_dir_all(&folder)
            .map_err(|error| Error::new(format!("Cannot create the fact cache {}: {error}", folder.display())))?;
        let seconds = config.get(&settings::CACHE_PLUGIN_TIMEOUT);
        Ok(Some(FactCache {
            folder,
            prefix: config.explicit(&settings::CACHE_PLUGIN_PREFIX).unwrap_or_default() + SCHEMA,
            lifetime: (seconds > 0).then(|| Duration::from_secs(seconds.unsigned_abs())),
        }))
    }

    /// A host's name can hold slashes (a chroot's does), and must not lead out of the folder.
    fn path(&self, host: &str) -> PathBuf {
        self.folder.join(format!("{}{}", self.prefix, host.replace('/', "%2F")))
    }

    pub fn read(&self, host: &str) -> Option<Map> {
        let path = self.path(host);
        let age = path.metadata().and_then(|metadata| metadata.modified()).ok()?.elapsed().unwrap_or_default();
        if self.lifetime.is_some_and(|lifetime| age > lifetime) {
            return None;
        }
        let facts = std::fs::read_to_string(&path).map_err(Error::new).and_then(|text| decode(&text));
        facts
            .inspect_err(|error| notice::warn(format_args!("Ignoring the cached facts in {}: {error}", path.display())))
            .ok()
    }

    pub fn write(&self, host: &str, facts: &Map) -> Result<()> {
        let payload = json::dump(&facts.clone().into(), &json::Style::default())?;
        let text = json::dump(&map! { "__payload__" => payload }.into(), &json::Style::default())?;
        let path = self.path(host);
        let write = || -> std::io::Result<()> {
            let mut file = tempfile::Builder::new().prefix(".").tempfile_in(&self.folder)?;
            file.write_all(text.as_bytes())?;
            // A new file stays private, since facts hold the host's environment. A mode that the operator chose is kept.
            if let Ok(existing) = path.metadata() {
                file.as_file().set_permissions(std::fs::Permissions::from_mode(existing.permissions().mode()))?;
            }
            file.persist(&path).map(drop).map_err(|error| error.error)
        };
        write().map_err(|error| Error::new(format!("Cannot write the fact cache {}: {error}", path.display())))
    }

    pub fn forget(&self, host: &str) {
        // A file that is absent is forgotten already.
        let _ = std::fs::remove_file(self.path(host));
    }
}

fn decode(text: &str) -> Result<Map> {
    let file = json::parse(text)?;
    let payload = file.get("__payload__").and_then(Value::as_str).ok_or_else(|| Error::new("it has no payload"))?;
    match json::untag(&json::parse(payload)?) {
        Value::Map(facts) => Ok(facts),
        _ => Err(Error::new("its payload is not a mapping")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_ansible_core_wrote() {
        let file = r#"{"__payload__": "{\"a\": {\"value\": \"{{ x }}\", \"tags\": [{\"__ansible_type\": \"TrustedAsTemplate\"}], \"__ansible_type\": \"_AnsibleTaggedStr\"}, \"b\": [1]}"}"#;
        let facts = decode(file).unwrap();
        assert_eq!(facts, map! { "a" => "{{ x }}", "b" => vec![Value::Int(1)] });
        assert!(!facts.needs_rendering());
    }
}
