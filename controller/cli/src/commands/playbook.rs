//! `ferrible playbook`, or `ansible-playbook`.

use std::fs;
use std::path::{Path, PathBuf};

use ferrible_config::settings;
use ferrible_engine::{Options, Outcome};
use ferrible_report::{Stream, Wishes};
use ferrible_value::{Error, Result, notice, paths};

use crate::launch::{Purpose, Workspace};
use crate::listing::{self, Wanted};
use crate::options::RunOptions;
use crate::{App, Exit};

#[derive(clap::Args)]
pub struct Args {
    /// Files, or playbooks in collections as NAMESPACE.COLLECTION.NAME
    #[arg(required = true, value_name = "PLAYBOOK")]
    playbooks: Vec<PathBuf>,
    /// Run only the tasks with these tags; may be repeated
    #[arg(short, long)]
    tags: Vec<String>,
    /// Leave out the tasks with these tags; may be repeated
    #[arg(long)]
    skip_tags: Vec<String>,
    /// Start at the first task whose name matches this
    #[arg(long, value_name = "NAME")]
    start_at_task: Option<String>,
    /// Ask before each task
    #[arg(long)]
    step: bool,
    /// Run notified handlers on hosts that have failed, too
    #[arg(long)]
    force_handlers: bool,
    /// Load the playbooks, and do nothing else
    #[arg(long)]
    syntax_check: bool,
    /// List the tasks that would run, and do nothing else
    #[arg(long)]
    list_tasks: bool,
    /// List the tags, and do nothing else
    #[arg(long)]
    list_tags: bool,
    #[command(flatten)]
    run: RunOptions,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    app.introduce();
    let wanted = Wanted { hosts: args.run.inventory.list_hosts, tasks: args.list_tasks, tags: args.list_tags };
    let only_reads = args.syntax_check || wanted.hosts || wanted.tasks || wanted.tags;
    // Inventory plugins may lie beside the playbook.
    let first = args.playbooks.first().filter(|path| path.is_file()).map(|path| paths::absolute(path));
    let playbook_dir = first.as_deref().and_then(Path::parent);
    let purpose = Purpose { options: options(&args, app), playbook_dir, connects: !only_reads, ..Purpose::default() };
    let workspace = Workspace::open(&args.run, purpose, app)?;
    let files = args.playbooks.iter().map(|name| workspace.project.find_playbook(name)).collect::<Result<Vec<_>>>()?;
    workspace.require_hosts("all", app)?;

    if only_reads {
        for file in &files {
            let listed = listing::describe(&workspace.project.load_playbook(file)?, wanted, &workspace)?;
            app.screen.print(&if args.syntax_check { format!("\nplaybook: {}", file.display()) } else { listed });
        }
        return Ok(Exit::SUCCESS);
    }

    let wishes = Wishes {
        stdout: app.config.get(&settings::DEFAULT_STDOUT_CALLBACK),
        uses_configured: true,
        ..Wishes::default()
    };
    let precompiler = workspace.precompiler.clone();
    // The first playbook and its roles may bring callback plugins.
    let mut first = files.first().map(|file| workspace.project.load_playbook(file)).transpose()?;
    workspace.run(&args.run, wishes, app, |run, project| {
        for file in &files {
            let playbook = first.take().map_or_else(|| project.load_playbook(file), Ok)?;
            precompiler.prepare(&playbook)?;
            let outcome = run.playbook(&playbook)?;
            save_hosts_to_retry(&outcome, file, app);
            if outcome.exit_code() != 0 {
                return Ok(Exit(outcome.exit_code()));
            }
        }
        if let Some(name) = args.start_at_task.as_ref().filter(|_| run.is_seeking_start()) {
            let message =
                format!("No matching task \"{name}\" found. Note: --start-at-task can only follow static includes.");
            app.screen.error(Stream::Err, &Error::new(message));
        }
        Ok(Exit::SUCCESS)
    })
}

fn options(args: &Args, app: &App) -> Options {
    let listed = |setting, given: &[String]| {
        let mut tags = Vec::new();
        for tag in app.config.get::<Vec<String>>(setting).iter().chain(given).flat_map(|list| list.split(',')) {
            if !tags.iter().any(|known| known == tag.trim()) {
                tags.push(tag.trim().to_owned());
            }
        }
        tags
    };
    let (mut tags, skip_tags) =
        (listed(&settings::TAGS_RUN, &args.tags), listed(&settings::TAGS_SKIP, &args.skip_tags));
    if args.list_tags && tags.is_empty() && skip_tags.is_empty() {
        tags = vec!["all".into(), "never".into()];
    }
    Options {
        tags,
        skip_tags,
        force_handlers: args.force_handlers || app.config.get(&settings::DEFAULT_FORCE_HANDLERS),
        start_at_task: args.start_at_task.clone(),
        step: args.step,
        task_timeout: app.config.get(&settings::TASK_TIMEOUT).max(0) as u64,
        ..Options::default()
    }
}

fn save_hosts_to_retry(outcome: &Outcome, playbook: &Path, app: &App) {
    let hosts: std::collections::BTreeSet<_> = outcome.failed.iter().chain(&outcome.unreachable).collect();
    if hosts.is_empty() || !app.config.get(&settings::RETRY_FILES_ENABLED) {
        return;
    }
    let mut path = paths::absolute(playbook).with_extension("retry");
    if let (Some(folder), Some(name)) = (app.config.get(&settings::RETRY_FILES_SAVE_PATH), path.file_name()) {
        path = folder.join(name);
    }
    let lines: String = hosts.iter().map(|host| format!("{host}\n")).collect();
    match path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, lines)) {
        Ok(()) => app.screen.print(&format!("\tto retry, use: --limit @{}\n\n", path.display())),
        Err(error) => notice::warn(format!("Could not create retry file '{}': {error}", path.display())),
    }
}
