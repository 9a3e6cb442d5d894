//! What a run is given.

use std::sync::Arc;

use ferrible_actions::Services;
use ferrible_config::Config;
use ferrible_events::{Console, Reporter};
use ferrible_inventory::Inventory;
use ferrible_payload::Sessions;
use ferrible_playbook::Project;
use ferrible_template::Environment;
use ferrible_transport::CommandLine;
use ferrible_value::{Loader, Map};

pub struct Setup {
    pub config: Arc<Config>,
    pub loader: Arc<Loader>,
    pub templates: Arc<Environment>,
    pub project: Arc<Project>,
    pub inventory: Inventory,
    pub sessions: Arc<Sessions>,
    pub options: Options,
    pub reporter: Box<dyn Reporter>,
    pub console: Arc<dyn Console>,
}

/// The command line's part in a run, with the settings' defaults already filled in.
#[derive(Clone, Default)]
pub struct Options {
    pub forks: usize,
    pub check: bool,
    pub diff: bool,
    pub force_handlers: bool,
    pub flush_cache: bool,
    pub start_at_task: Option<String>,
    pub step: bool,
    pub extra_vars: Map,
    pub command_line: CommandLine,
    pub tags: Vec<String>,
    pub skip_tags: Vec<String>,
    pub limit: Option<String>,
    pub inventory_sources: Vec<String>,
    /// In seconds; 0 for none.
    pub task_timeout: u64,
}

/// What the coordinator and the workers both use, and neither changes.
pub(crate) struct Shared {
    pub(crate) services: Services,
    pub(crate) options: Options,
}
