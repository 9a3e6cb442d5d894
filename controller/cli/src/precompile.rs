//! Compiles a playbook's Rust, and finds its Python, before its first task, so that a mistake there leaves no host half changed.

use std::collections::HashSet;
use std::sync::Arc;

use ferrible_config::Config;
use ferrible_forge::{Forge, NATIVE_TARGET, RustPlugins, is_rust_source};
use ferrible_playbook::Project;
use ferrible_playbook::model::{Keyword, Playbook, Provider, Step};
use ferrible_python::PythonPlugins;
use ferrible_template::Environment;
use ferrible_value::{ErrorKind, Loader, Result};

use crate::PAYLOADS;

#[derive(Clone)]
pub struct Precompiler {
    config: Arc<Config>,
    forge: Arc<Forge>,
    plugins: Arc<RustPlugins>,
    python: Arc<PythonPlugins>,
}

impl Precompiler {
    /// Also gives the templates the project's own filters, tests and lookups.
    pub fn install(
        config: &Arc<Config>,
        project: &Project,
        loader: &Arc<Loader>,
        templates: &Environment,
    ) -> Precompiler {
        let forge = Arc::new(Forge::new(config));
        let plugins = Arc::new(RustPlugins::new(forge.clone(), project.finder().clone()));
        templates.add_plugins(plugins.clone());
        let python = Arc::new(PythonPlugins::new(config.clone(), loader.clone(), project.finder().clone()));
        templates.add_plugins(python.clone());
        Precompiler { config: config.clone(), forge, plugins, python }
    }

    pub fn prepare(&self, playbook: &Playbook) -> Result<()> {
        // No host has been reached yet. Most are Linux, and of the controller's kind where it is Linux too.
        let mut targets = [NATIVE_TARGET].into_iter().chain(PAYLOADS.platforms.iter().map(|platform| platform.target));
        let target = targets.find(|target| target.contains("-linux-")).unwrap_or(NATIVE_TARGET);
        for play in &playbook.plays {
            let steps =
                [&play.pre_tasks, &play.tasks, &play.post_tasks].into_iter().flat_map(|steps| Step::all_tasks(steps));
            for task in steps.chain(play.handlers.iter().map(|handler| &handler.task)) {
                if let Provider::Files { module: Some(path), .. } = &task.action.provider
                    && is_rust_source(path)
                    && let Err(error) = self.forge.module(path, target)
                    // The target was a guess, so its absence matters only once a host needs it.
                    && error.kind() != ErrorKind::NotFound
                {
                    return Err(error.at(task.origin));
                }
            }
        }
        self.require_python(playbook)?;
        self.plugins.prepare()
    }

    /// A task with a condition may never run, so only the others are sure to need ansible-core.
    fn require_python(&self, playbook: &Playbook) -> Result<()> {
        let sections = playbook.plays.iter().flat_map(|play| [&play.pre_tasks, &play.tasks, &play.post_tasks]);
        let (mut checked, mut needs_python) = (HashSet::new(), false);
        for task in sections.flat_map(|steps| Step::main_tasks(steps)).filter(|task| !task.frame.has(Keyword::When)) {
            if let Provider::Files { module: Some(path), .. } = &task.action.provider
                && checked.insert(path)
            {
                let needs = || {
                    format!(
                        "The task '{}' needs the Python module '{}'.",
                        task.title(task.name.as_ref()),
                        task.action.written
                    )
                };
                needs_python |= ferrible_actions::check_python_module(path, &self.config)
                    .map_err(|error| error.context(needs()).at(task.origin))?;
            }
        }
        if needs_python {
            self.python.warm_up();
        }
        Ok(())
    }
}
