//! A run's reporters: the built-in ones, and callback plugins in Python.

use std::sync::Arc;

use ferrible_events::TaskResult;
use ferrible_python::{PythonCallbacks, PythonPlugins, Terminal};
use ferrible_report::{Reporters, Screen, Stream, Wishes, show_notices};
use ferrible_value::{Result, Value, map, notice};

use crate::App;
use crate::launch::Workspace;

struct Shared(Arc<Screen>);

impl Terminal for Shared {
    fn flush(&self) {
        self.0.flush();
    }

    fn show_notices(&self, result: &TaskResult) {
        show_notices(&self.0, result, Stream::Out);
    }
}

pub fn reporters(workspace: &Workspace, wishes: &Wishes, app: &App) -> Result<Reporters> {
    let options = &workspace.options;
    let listed = |texts: &[String]| texts.iter().collect::<Value>();
    let command_line = map! {
        "check" => options.check, "diff" => options.diff, "forks" => options.forks, "verbosity" => notice::verbosity(),
        "subset" => options.limit.clone(), "inventory" => listed(&options.inventory_sources),
        "tags" => listed(&options.tags), "skip_tags" => listed(&options.skip_tags),
    };
    let plugins = PythonPlugins::new(app.config.clone(), workspace.loader.clone(), workspace.project.finder().clone());
    let python = PythonCallbacks::new(plugins, Arc::new(Shared(app.screen.clone())), command_line, &options.extra_vars);
    let mut reporters =
        Reporters::new(app.screen.clone(), &app.config, wishes, &|name, for_stdout| python.named(name, for_stdout))?;
    if wishes.uses_configured {
        python.automatic()?.into_iter().for_each(|reporter| reporters.add(reporter));
    }
    Ok(reporters)
}
