//! What every templar of a run shares.

use std::path::PathBuf;
use std::sync::Arc;

use ferrible_config::{Config, settings};
use ferrible_pycompat::regex::{Flags, Regex};
use ferrible_value::{Error, Loader, Result, Text, notice};
use parking_lot::RwLock;

use crate::cache::Cache;
use crate::filters::jmespath::Query;
use crate::filters::passwords::Recipe;
use crate::syntax::tree::{Expr, Template};
use crate::syntax::{self, Setting};
use crate::{PluginKind, Plugins, Syntax};

/// The settings, the plugins, and all that has been compiled. There is one for each run, shared by its threads.
pub struct Environment {
    pub(crate) config: Arc<Config>,
    pub(crate) loader: Arc<Loader>,
    pub(crate) settings: Settings,
    plugins: RwLock<Vec<Arc<dyn Plugins>>>,
    inline: Cache<Arc<str>, Arc<Template>>,
    /// Plain expressions, then conditionals.
    expressions: [Cache<Arc<str>, Arc<CompiledExpression>>; 2],
    pub(crate) files: Cache<FileKey, Arc<Template>>,
    /// One for each combination of `ignorecase` and `multiline`.
    regexes: [Cache<Arc<str>, Arc<Regex>>; 4],
    pub(crate) queries: Cache<Arc<str>, Arc<Query>>,
    pub(crate) password_hashes: Cache<Recipe, Text>,
}

/// An expression, and whether it changes a container in place.
type CompiledExpression = (Expr, bool);

/// The contents are part of the key, because a play may rewrite a template between two uses.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct FileKey {
    pub path: PathBuf,
    pub contents: Vec<u8>,
    pub syntax: Syntax,
    pub is_included: bool,
}

#[derive(Default)]
pub(crate) struct Settings {
    pub allow_broken_conditionals: bool,
    pub allow_embedded_templates: bool,
    /// What to do when a variable looks like a template and isn't trusted: `warning`, `error`, or nothing.
    pub on_untrusted: Option<String>,
    pub allows_do: bool,
    pub allows_loop_controls: bool,
}

impl Environment {
    pub fn new(config: Arc<Config>, loader: Arc<Loader>) -> Environment {
        let mut settings = Settings {
            allow_broken_conditionals: config.get(&settings::ALLOW_BROKEN_CONDITIONALS),
            allow_embedded_templates: config.get(&settings::ALLOW_EMBEDDED_TEMPLATES),
            on_untrusted: Some(config.get(&settings::_TEMPLAR_UNTRUSTED_TEMPLATE_BEHAVIOR))
                .filter(|choice| choice != "ignore"),
            ..Settings::default()
        };
        for extension in config.get(&settings::DEFAULT_JINJA2_EXTENSIONS) {
            match extension.trim() {
                "jinja2.ext.do" => settings.allows_do = true,
                "jinja2.ext.loopcontrols" => settings.allows_loop_controls = true,
                "" => {}
                other => {
                    notice::warn(format_args!("The Jinja extension '{other}' is not supported, so its tags will fail."))
                }
            }
        }
        let (plugins, inline, expressions, files, regexes, queries, password_hashes) = Default::default();
        Environment { config, loader, settings, plugins, inline, expressions, files, regexes, queries, password_hashes }
    }

    pub fn config(&self) -> &Arc<Config> {
        &self.config
    }

    pub fn loader(&self) -> &Arc<Loader> {
        &self.loader
    }

    /// Providers are asked in the order in which they were added.
    pub fn add_plugins(&self, plugins: Arc<dyn Plugins>) {
        self.plugins.write().push(plugins);
    }

    /// A copy, so that no lock is held while a plugin runs.
    pub(crate) fn plugins(&self) -> Vec<Arc<dyn Plugins>> {
        self.plugins.read().clone()
    }

    pub(crate) fn provider(&self, kind: PluginKind, name: &str) -> Result<Option<Arc<dyn Plugins>>> {
        for plugins in self.plugins() {
            if plugins.has(kind, name)? {
                return Ok(Some(plugins));
            }
        }
        Ok(None)
    }

    pub(crate) fn inline_template(&self, text: &Text) -> Result<Arc<Template>> {
        self.inline.get(text.as_str(), || {
            Ok((
                text.shared().clone(),
                Arc::new(syntax::compile_template(self, text, &Syntax::default(), Setting::Inline)?),
            ))
        })
    }

    pub(crate) fn expression(&self, text: &Text, is_conditional: bool) -> Result<Arc<CompiledExpression>> {
        self.expressions[usize::from(is_conditional)].get(text.as_str(), || {
            Ok((text.shared().clone(), Arc::new(syntax::compile_expression(self, text, is_conditional)?)))
        })
    }

    pub(crate) fn regex(&self, pattern: &str, ignore_case: bool, multiline: bool) -> Result<Arc<Regex>> {
        self.regexes[usize::from(ignore_case) * 2 + usize::from(multiline)].get(pattern, || {
            let regex = Regex::with_flags(pattern, Flags { ignore_case, multiline, ..Flags::default() });
            Ok((pattern.into(), Arc::new(regex.map_err(Error::new)?)))
        })
    }
}
