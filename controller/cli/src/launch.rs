//! From the command line to a project, and on to a run.

use std::path::Path;
use std::sync::Arc;

use ferrible_config::settings;
use ferrible_engine::{Options, Run, Setup};
use ferrible_inventory::{Context, Inventory};
use ferrible_payload::Sessions;
use ferrible_playbook::{Project, ProjectOptions};
use ferrible_report::Wishes;
use ferrible_template::{Environment, Templar};
use ferrible_value::{Error, Loader, Result, notice};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::options::{RunOptions, command_line};
use crate::precompile::Precompiler;
use crate::{App, Exit, PAYLOADS};

/// All that is known before a host is contacted.
pub struct Workspace {
    pub loader: Arc<Loader>,
    pub templates: Arc<Environment>,
    pub project: Arc<Project>,
    pub inventory: Inventory,
    pub options: Options,
    pub precompiler: Precompiler,
}

/// What a command adds to the flags that all share.
#[derive(Default)]
pub struct Purpose<'a> {
    pub options: Options,
    pub playbook_dir: Option<&'a Path>,
    /// Whether tasks will run, so that passwords are needed.
    pub connects: bool,
    /// See [`ProjectOptions::survey`].
    pub survey: bool,
}

impl Workspace {
    pub fn open(flags: &RunOptions, purpose: Purpose, app: &App) -> Result<Workspace> {
        let config = &app.config;
        let command_line = if purpose.connects {
            command_line(&flags.connection, &flags.escalation, app)?
        } else {
            Default::default()
        };
        let loader = flags.vault.loader(app)?;
        let extra_vars = flags.extra_vars.load(config, &loader)?;
        let context = Context { config, loader: &loader, extra_vars: &extra_vars, playbook_dir: purpose.playbook_dir };
        let mut inventory = flags.inventory.load(&context)?;
        inventory.set_limit(flags.inventory.limit.as_deref())?;

        let forks = flags.forks.map(i64::from).or_else(|| config.explicit(&settings::DEFAULT_FORKS));
        let forks = forks.unwrap_or_else(ferrible_payload::default_forks);
        let options = Options {
            forks: usize::try_from(forks)
                .ok()
                .filter(|forks| *forks > 0)
                .ok_or_else(|| Error::options("The number of processes (--forks) must be >= 1"))?,
            check: flags.check.check,
            diff: flags.check.diff || config.get(&settings::DIFF_ALWAYS),
            flush_cache: flags.inventory.flush_cache,
            limit: flags.inventory.limit.clone(),
            inventory_sources: inventory.sources().to_vec(),
            extra_vars,
            command_line,
            ..purpose.options
        };
        let mut globals = ferrible_engine::globals(config, &options);
        globals.insert("groups", inventory.groups());
        let project_options = ProjectOptions {
            tags: options.tags.clone(),
            skip_tags: options.skip_tags.clone(),
            extra_vars: options.extra_vars.clone(),
            globals,
            native_modules: native_names(),
            module_paths: flags.module_path.folders(),
            survey: purpose.survey,
        };
        let templates = Arc::new(Environment::new(config.clone(), loader.clone()));
        let project = Arc::new(Project::new(config.clone(), loader.clone(), templates.clone(), project_options));
        let precompiler = Precompiler::install(config, &project, &loader, &templates);
        templates.add_plugins(Arc::new(ferrible_actions::UrlLookup));
        Ok(Workspace { loader, templates, project, inventory, options, precompiler })
    }

    /// Warns of an empty inventory, and refuses a pattern or limit that leaves nothing of a full one.
    pub fn require_hosts(&self, pattern: &str, app: &App) -> Result<()> {
        if !self.inventory.is_empty() {
            let none =
                || Error::new("Specified inventory, host pattern and/or --limit leaves us with no hosts to target.");
            return if self.inventory.select(pattern)?.is_empty() { Err(none()) } else { Ok(()) };
        }
        if app.config.get(&settings::LOCALHOST_WARNING) && self.inventory.host_id(pattern).is_none() {
            notice::warn(
                "provided hosts list is empty, only localhost is available. Note that the implicit localhost does not match 'all'",
            );
        }
        Ok(())
    }

    /// Calls `work` with a run, and closes its connections however that ends.
    pub fn run(
        self,
        flags: &RunOptions,
        wishes: Wishes,
        app: &App,
        work: impl FnOnce(&mut Run, &Project) -> Result<Exit>,
    ) -> Result<Exit> {
        let output = flags.output.clone();
        let extra_variable = |name: &str| Templar::new(&self.templates, &self.options.extra_vars).variable(name);
        let wishes = Wishes {
            shows_skipped: app.config.from_variables(&settings::DISPLAY_SKIPPED_HOSTS, &extra_variable)?,
            check: self.options.check,
            stream: output.stream,
            events: output.events,
            report: output.report,
            ..wishes
        };
        let reporter = Box::new(crate::callbacks::reporters(&self, &wishes, app)?);
        let Workspace { loader, templates, project, inventory, options, .. } = self;
        let sessions = Arc::new(Sessions::new(&PAYLOADS));
        let mut run = Run::new(Setup {
            config: app.config.clone(),
            loader,
            templates,
            project: project.clone(),
            inventory,
            sessions: sessions.clone(),
            options,
            reporter,
            console: app.screen.clone(),
        })?;
        stop_on_signals(run.interrupter())?;
        let outcome = work(&mut run, &project);
        app.screen.flush();
        sessions.close();
        outcome
    }
}

/// The full names of the modules and actions that are built in.
pub fn native_names() -> Vec<String> {
    let names = |module: &ferrible_payload::Builtin| {
        let names = [&module.name].into_iter().chain(module.aliases);
        names.map(|name| format!("{}.{name}", module.collection)).collect::<Vec<_>>()
    };
    let actions = ferrible_actions::all().iter().map(|action| format!("{}.{}", action.collection, action.name));
    PAYLOADS.modules.iter().flat_map(names).chain(actions).collect()
}

/// The first signal stops the run in good order. The second does not wait: hosts clean up by themselves.
fn stop_on_signals(interrupt: impl Fn() + Send + 'static) -> Result<()> {
    let failure = |error| Error::new(format!("Cannot watch for Ctrl-C: {error}"));
    let mut signals = Signals::new([SIGINT, SIGTERM]).map_err(failure)?;
    let watch = move || {
        let mut signals = signals.forever();
        signals.next();
        // On a thread of its own, so that a stuck connection can't hide the second signal.
        let _ = std::thread::Builder::new().spawn(interrupt);
        signals.next();
        std::process::exit(Exit::INTERRUPTED.0.into());
    };
    std::thread::Builder::new().name("signals".into()).spawn(watch).map(drop).map_err(failure)
}
