use std::path::Path;
use std::sync::Arc;

use ferrible_value::{Map, Origin, Text, Value};

use super::{Frame, Handler, Role, Step, Task};

pub struct Playbook {
    pub path: Arc<Path>,
    /// With `import_playbook` spliced in.
    pub plays: Vec<Arc<Play>>,
}

pub struct Play {
    pub id: u64,
    pub name: Option<Text>,
    pub origin: Option<Origin>,
    /// The folder of the file that holds the play: `playbook_dir`.
    pub folder: Arc<Path>,
    pub hosts: Value,
    /// The play's inheritable keywords.
    pub frame: Arc<Frame>,
    /// With those of the `import_playbook`s that led here.
    pub vars: Map,
    /// Each a path, or a list of paths of which the first that exists is read.
    pub vars_files: Vec<Value>,
    pub vars_prompt: Vec<Prompt>,
    pub gather_facts: Option<Value>,
    /// The "Gathering Facts" task, holding `gather_subset` and its kin. `None` when tags rule it out.
    pub gather: Option<Arc<Task>>,
    /// The task that `validate_argspec` asks for.
    pub validate: Option<Arc<Task>>,
    pub force_handlers: Option<Value>,
    pub max_fail_percentage: Option<Value>,
    pub serial: Option<Value>,
    pub strategy: Option<Value>,
    pub order: Option<Value>,
    pub pre_tasks: Vec<Step>,
    /// `roles`, then `tasks`.
    pub tasks: Vec<Step>,
    pub post_tasks: Vec<Step>,
    /// Those of its roles, then its own.
    pub handlers: Vec<Handler>,
    /// The roles under `roles:` and of every `import_role`, in order.
    pub roles: Vec<Arc<Role>>,
}

/// An entry of `vars_prompt`.
#[derive(Clone)]
pub struct Prompt {
    pub name: Text,
    /// The entry as written, its keys checked.
    pub options: Map,
}
