//! `ferrible adhoc`, or `ansible`.

use std::path::PathBuf;

use ferrible_config::settings;
use ferrible_engine::Options;
use ferrible_playbook::find::short_name;
use ferrible_playbook::{is_free_form, split_args};
use ferrible_report::Wishes;
use ferrible_value::{Error, Loader, Map, Result, Source, Text, Value, json, map, notice};

use crate::launch::{Purpose, Workspace};
use crate::options::{PlaybookDir, RunOptions};
use crate::{App, Exit};

#[derive(clap::Args)]
pub struct Args {
    /// The hosts
    pattern: String,
    /// The module or action; command unless a setting says otherwise
    #[arg(short, long)]
    module_name: Option<String>,
    /// Its arguments: key=value pairs, a command line, or a JSON object
    #[arg(short, long = "args", value_name = "MODULE_ARGS", allow_hyphen_values = true)]
    arguments: Option<String>,
    /// Run it in the background, for at most this many seconds
    #[arg(short = 'B', long, value_name = "SECONDS")]
    background: Option<u32>,
    /// With --background, the seconds between looks at the job; 0 leaves it running
    #[arg(short = 'P', long, value_name = "SECONDS")]
    poll: Option<u32>,
    /// Fail the task after this many seconds
    #[arg(long, value_name = "SECONDS")]
    task_timeout: Option<u32>,
    #[command(flatten)]
    playbook_dir: PlaybookDir,
    #[command(flatten)]
    run: RunOptions,
    /// Show one line for each host
    #[arg(short, long, help_heading = "Output")]
    one_line: bool,
    /// Also write each host's result to a file in this folder
    #[arg(short, long, value_name = "FOLDER", help_heading = "Output")]
    tree: Option<PathBuf>,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    app.introduce();
    let config = &app.config;
    let (given_folder, folder) = (args.playbook_dir.given(config), args.playbook_dir.or_current(config));
    let task_timeout = args.task_timeout.map_or_else(|| config.get(&settings::TASK_TIMEOUT).max(0) as u64, u64::from);
    let purpose = Purpose {
        options: Options { task_timeout, ..Options::default() },
        playbook_dir: given_folder.as_deref(),
        connects: !args.run.inventory.list_hosts,
        survey: false,
    };
    let workspace = Workspace::open(&args.run, purpose, app)?;
    given_folder.iter().for_each(|folder| workspace.project.finder().add_playbook_folder(folder));
    match workspace.require_hosts(&args.pattern, app) {
        Err(_) if args.run.inventory.limit.is_none() => notice::warn("No hosts matched, nothing to do"),
        other => other?,
    }
    if args.run.inventory.list_hosts {
        let hosts = workspace.inventory.select(&args.pattern)?;
        app.screen.print(&format!("  hosts ({}):", hosts.len()));
        hosts.iter().for_each(|host| app.screen.print(&format!("    {}", workspace.inventory.host(*host).name)));
        return Ok(Exit::SUCCESS);
    }

    let task = task(&args, &workspace.loader, app)?;
    let playbook = workspace.project.adhoc_playbook(Text::from(&args.pattern).trusted(), task, &folder)?;
    workspace.precompiler.prepare(&playbook)?;
    let uses_configured = config.get(&settings::DEFAULT_LOAD_CALLBACK_PLUGINS);
    let stdout = match config.get(&settings::DEFAULT_STDOUT_CALLBACK) {
        _ if args.one_line => "oneline".into(),
        name if uses_configured && name != "default" => name,
        _ => "minimal".into(),
    };
    let wishes = Wishes { stdout, uses_configured, tree: args.tree.clone(), ..Wishes::default() };
    workspace.run(&args.run, wishes, app, |run, _| Ok(Exit(run.playbook(&playbook)?.exit_code())))
}

/// The task, as a playbook would hold it.
fn task(args: &Args, loader: &Loader, app: &App) -> Result<Map> {
    let module = args.module_name.clone().unwrap_or_else(|| app.config.get(&settings::DEFAULT_MODULE_NAME));
    let written = args.arguments.clone().or_else(|| app.config.get(&settings::DEFAULT_MODULE_ARGS)).unwrap_or_default();
    if is_free_form(&module) && written.is_empty() {
        let hint = if args.pattern.ends_with(".yml") { " (did you mean to run ansible-playbook?)" } else { "" };
        return Err(Error::options(format!("No argument passed to {module} module{hint}")));
    }
    if short_name(&module) == "import_playbook" {
        return Err(Error::options(format!("'{module}' is not a valid action for ad-hoc commands")));
    }
    let source = Source::described("<CLI option '-a'>");
    let arguments = match json::parse(&written) {
        Ok(Value::Map(_)) => loader.load_text(&written, source)?,
        _ => split_args(&Text::from(written).trusted().at(source.at(0, 0)), is_free_form(&module))?.into(),
    };
    let origin = Source::described(&format!("<adhoc '{module}' task>")).at(0, 0);
    let mut task = map! { "action" => Text::from(module).trusted(), "args" => arguments };
    if let Some(seconds) = args.background.filter(|seconds| *seconds > 0) {
        task.insert("async", seconds);
        task.insert("poll", args.poll);
    }
    Ok(task.at(origin))
}
