//! A module that is run as it is, and the way that it wants its arguments. Ansible tells both from its content.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use ferrible_payload::{Artifact, Input, Shipped};
use ferrible_pycompat::{path, shell, text};
use ferrible_value::{Error, Map, Result, json};

use crate::Context;

const ARGS_PLACEHOLDER: &str = "<<INCLUDE_ANSIBLE_MODULE_JSON_ARGS>>";

/// Runs its arguments. With it, a script that has a task's arguments written into it travels as the call's private
/// file, and not as a program, which a host would keep.
static LAUNCHER: LazyLock<Arc<Artifact>> =
    LazyLock::new(|| Artifact::new("launch", b"#!/bin/sh\nexec \"$@\"\n".into()));

#[derive(Debug, PartialEq)]
pub(super) enum Style {
    Binary,
    Python,
    PowerShell,
    /// Its text, which has a place for the arguments.
    Embedding(String),
    WantsJson,
    /// It reads a file of `key=value` words.
    KeyValue,
}

impl Style {
    fn of(content: &[u8]) -> Self {
        let is_text = |byte: &u8| !byte.is_ascii_control() || b"\x07\x08\t\n\x0c\r\x1b".contains(byte);
        if !content.iter().take(1024).all(is_text) {
            return Self::Binary;
        }
        let source = text::from_bytes(content);
        let imports_module_utils = |line: &str| {
            let mut words = line.split_whitespace();
            let package = words.next().filter(|word| ["from", "import"].contains(word)).and(words.next());
            package.is_some_and(|package| {
                ["ansible.", "ansible_collections.", ".."].iter().any(|root| package.starts_with(root))
                    && line.contains("module_utils")
            })
        };
        let is_powershell = |line: &str| {
            let line = line.to_ascii_lowercase();
            ["# powershell_common", "#requires -", "#ansiblerequires -"].iter().any(|mark| line.starts_with(mark))
        };
        if source.contains("#<<INCLUDE_ANSIBLE_MODULE_COMMON>>") || source.lines().any(imports_module_utils) {
            Self::Python
        } else if source.lines().any(is_powershell) {
            Self::PowerShell
        } else if source.contains(ARGS_PLACEHOLDER) {
            Self::Embedding(source.into_owned())
        } else if source.contains("WANT_JSON") {
            Self::WantsJson
        } else {
            Self::KeyValue
        }
    }
}

pub(super) struct Script {
    pub style: Style,
    file: Arc<Artifact>,
    /// The words after `#!`.
    pub shebang: Vec<String>,
}

impl Script {
    pub fn read(path: &Path) -> Result<Self> {
        let content =
            std::fs::read(path).map_err(|error| Error::new(format!("Cannot read {}: {error}", path.display())))?;
        let content = content.strip_prefix("\u{feff}".as_bytes()).map(Vec::from).unwrap_or(content);
        let line = content.strip_prefix(b"#!").and_then(|rest| rest.split(|&byte| byte == b'\n').next());
        let shebang = shell::split(&text::from_bytes(line.unwrap_or_default())).unwrap_or_default();
        Ok(Self { style: Style::of(&content), shebang, file: Artifact::new(&path.to_string_lossy(), content) })
    }

    pub fn shipped(&self, context: &Context, args: &Map) -> Result<Shipped> {
        let shipped = Shipped::module(self.file.clone());
        Ok(match &self.style {
            Style::Binary => shipped,
            Style::WantsJson => Shipped { interpreter: self.interpreter(context)?, ..shipped },
            Style::Embedding(source) => {
                let source =
                    source.replace(ARGS_PLACEHOLDER, &json::dump(&args.clone().into(), &json::Style::default())?);
                let input = Input::File(text::to_bytes(&source).into_owned());
                Shipped { arguments: self.interpreter(context)?, input, ..Shipped::module(LAUNCHER.clone()) }
            }
            _ => {
                let word = |(key, value): (_, _)| {
                    format!("{}={} ", shell::quote(&format!("{key}")), shell::quote(&format!("{value}")))
                };
                // Through JSON, which opens vaults and refuses what is undefined.
                let plain: Map = serde_json::to_value(args).and_then(serde_json::from_value).map_err(Error::new)?;
                let input = Input::File(text::to_bytes(&plain.iter().map(word).collect::<String>()).into_owned());
                Shipped { interpreter: self.interpreter(context)?, input, ..shipped }
            }
        })
    }

    /// The shebang's, unless the host has an `ansible_NAME_interpreter`.
    fn interpreter(&self, context: &Context) -> Result<Vec<String>> {
        let missing = || Error::new(format!("module ({}) is missing interpreter line", context.action.written));
        let (program, options) = self.shebang.split_first().ok_or_else(missing)?;
        let name = path::basename(program);
        let chosen =
            context.engine.remote_variable(&format!("ansible_{name}_interpreter"))?.filter(|value| value.is_truthy());
        let mut words = match chosen.map(|value| value.to_string()) {
            Some(command) if !command.starts_with("auto") => shell::split(&command).map_err(Error::new)?,
            // By convention `#!/usr/bin/python` means whichever Python the host has.
            _ if name == "python" => vec!["python3".to_owned()],
            _ => vec![program.clone()],
        };
        words.extend_from_slice(options);
        Ok(words)
    }
}

pub(super) fn interpreter_of(shipped: &Shipped) -> Option<String> {
    shipped.interpreter.iter().chain(&shipped.arguments).next().cloned()
}

#[cfg(test)]
mod tests {
    use super::Style;

    #[test]
    fn the_content_tells_the_style() {
        for (content, style) in [
            ("\x7fELF WANT_JSON", Style::Binary),
            ("#!/bin/sh\r\n# WANT_JSON é\r\n", Style::WantsJson),
            ("#!/usr/bin/python\n# not from ansible.module_utils\n", Style::KeyValue),
            ("try:\n  from ansible.module_utils.basic import AnsibleModule\n# WANT_JSON", Style::Python),
            ("from ..module_utils import x", Style::Python),
            ("from ansible_collections.a.b.plugins import module_utils", Style::Python),
            ("#!powershell\n#AnsibleRequires -CSharpUtil Ansible.Basic", Style::PowerShell),
        ] {
            assert_eq!(Style::of(content.as_bytes()), style, "{content}");
        }
    }
}
