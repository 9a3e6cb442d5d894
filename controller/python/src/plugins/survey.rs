//! What the text of a filter or test plugin says, which is enough to know when Python or ansible-core needn't be asked.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ferrible_template::PluginKind;
use ferrible_value::{notice, paths};

use crate::imports;

/// The parts of ansible-core that work the same whether or not the rest of it has been set up.
const SELF_CONTAINED: [&str; 6] = [
    "ansible.errors.",
    "ansible.module_utils.six.",
    "ansible.module_utils._text.",
    "ansible.module_utils.common.text.converters.",
    "ansible.module_utils.common.collections.",
    "ansible.module_utils.parsing.convert_bool.",
];

/// Words of a plugin that knows its own place, or imports by a computed name.
const TELLTALES: [&str; 4] = ["__package__", "importlib", "__import__", "sys.modules"];

pub(super) struct PluginFile {
    pub path: PathBuf,
    /// Whether its functions can be called as they are, with plain values.
    pub is_plain: bool,
    dictionary_keys: HashSet<String>,
}

impl PluginFile {
    pub fn all_in(kind: PluginKind, folder: &Path) -> Vec<Arc<PluginFile>> {
        let is_plugin = |path: &PathBuf| path.extension() == Some("py".as_ref()) && !path.ends_with("__init__.py");
        let read = |path: PathBuf| {
            let file = PluginFile::read(kind, path.clone());
            if file.is_none() {
                let (path, class) = (path.display(), class_of(kind));
                notice::warn(format_args!("Skipping the {kind} plugin {path}: it has no {class} class."));
            }
            file
        };
        paths::list(folder).unwrap_or_default().into_iter().filter(is_plugin).filter_map(read).collect()
    }

    pub fn read(kind: PluginKind, path: PathBuf) -> Option<Arc<PluginFile>> {
        let code = String::from_utf8_lossy(&std::fs::read(&path).ok()?).into_owned();
        let before_colons = code.split(':').filter_map(|before| before.trim_end().strip_suffix(['"', '\'']));
        let keys = before_colons.filter_map(|before| before.rsplit(['"', '\'']).next()).map(String::from);
        let file = PluginFile { path, is_plain: is_plain(&code), dictionary_keys: keys.collect() };
        code.contains(class_of(kind)).then(|| Arc::new(file))
    }

    pub fn may_define(&self, name: &str) -> bool {
        self.dictionary_keys.contains(name)
    }
}

fn class_of(kind: PluginKind) -> &'static str {
    if kind == PluginKind::Filter { "FilterModule" } else { "TestModule" }
}

fn is_plain(code: &str) -> bool {
    let is_allowed = |name: &String| {
        let name = format!("{name}.");
        SELF_CONTAINED.iter().any(|allowed| name.starts_with(allowed))
    };
    let imported = imports::written(code, "ansible.plugins.own.file", false);
    imported.iter().filter(|name| name.starts_with("ansible") || name.starts_with("jinja2")).all(is_allowed)
        && !TELLTALES.iter().any(|word| code.contains(word))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_plugin_is_plain_unless_it_leans_on_ansible_or_jinja() {
        for (code, is_plain) in [
            ("import re, json\n'Some jinja2 filters'", true),
            ("from ansible.errors import AnsibleFilterError", true),
            ("from ansible import errors", true),
            ("from ansible.module_utils.six.moves.urllib.parse import quote", true),
            ("import ansible", false),
            ("from ansible.utils.display import Display", false),
            ("def late():\n    from ansible.template import Templar", false),
            ("from ..plugin_utils import shared", false),
            ("from ansible_collections.a.b.plugins.module_utils import c", false),
            ("from jinja2 import pass_context", false),
        ] {
            assert_eq!(super::is_plain(code), is_plain, "{code}");
        }
    }
}
