//! `ferrible handlers`.

use std::path::PathBuf;

use ferrible_engine::{Debt, Journal};
use ferrible_value::{Result, paths};

use crate::{App, Exit};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_enum, default_value_t = Verb::List)]
    verb: Verb,
    /// Only for playbooks in or under this folder
    #[arg(long, value_name = "FOLDER", default_value = ".", conflicts_with = "all")]
    project: PathBuf,
    /// For every project
    #[arg(long)]
    all: bool,
    /// Only for this host
    #[arg(long)]
    host: Option<String>,
    /// Only for the handler of this name
    #[arg(long)]
    handler: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Verb {
    /// Show what is owed
    List,
    /// Drop it, without running the handlers
    Forget,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let journal = Journal::new(&app.config);
    let project = paths::absolute(&args.project);
    let mut debts = journal.debts()?;
    debts.retain(|debt| {
        (args.all || PathBuf::from(&debt.project).starts_with(&project))
            && args.host.as_ref().is_none_or(|host| debt.host == *host)
            && args.handler.as_ref().is_none_or(|handler| debt.handlers.contains(handler))
    });
    if debts.is_empty() {
        app.screen.print("No handlers are owed.");
        return Ok(Exit::SUCCESS);
    }
    let state = match args.verb {
        Verb::List => "owed",
        Verb::Forget => {
            journal.forget(debts.iter().map(|debt| debt.id.clone()))?;
            journal.compact()?;
            "forgotten"
        }
    };
    for Debt { project, host, task, handlers, since, .. } in &debts {
        app.screen.print(&format!("{state}: {host}: {} (by '{task}' in {project}, {since})", handlers.join(", ")));
    }
    Ok(Exit::SUCCESS)
}
