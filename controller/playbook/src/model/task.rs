use std::path::Path;
use std::sync::Arc;

use ferrible_value::{Map, Origin, Text, Value};

use super::{Frame, Role};
use crate::Place;

#[derive(Clone)]
pub enum Step {
    Task(Arc<Task>),
    Block(Arc<Block>),
    /// A role's own tasks, from `roles:`, `import_role` or `include_role`. Its dependencies are the steps before it.
    Role(Arc<Role>, Arc<[Step]>),
}

/// A `block`, or the tasks of an `import_tasks`.
#[derive(Default)]
pub struct Block {
    pub body: Vec<Step>,
    pub rescue: Vec<Step>,
    pub always: Vec<Step>,
}

#[derive(Clone)]
pub struct Task {
    /// Unique in the process.
    pub id: u64,
    pub name: Option<Text>,
    pub origin: Option<Origin>,
    pub action: Action,
    /// With `key=value` text already split. Free-form text, or a template that gives all the arguments, is under
    /// `_raw_params`.
    pub args: Map,
    /// `args:` when it is a template. It is weaker than `args`.
    pub args_template: Option<Text>,
    /// The task's own keywords and `vars`, inside all that it inherits.
    pub frame: Arc<Frame>,
    pub role: Option<Arc<Role>>,
    /// Where relative `files/`, `templates/` and `vars/` are sought, before the playbook's folder: the role, the roles
    /// that led to it, and the task file's folder.
    pub search_path: Arc<[Arc<Path>]>,
    /// How many dynamic includes lie around it.
    pub include_depth: usize,
    pub repeat: Option<Loop>,
    pub loop_control: LoopControl,
    pub register: Option<Register>,
    pub changed_when: Vec<Value>,
    pub failed_when: Vec<Value>,
    pub until: Vec<Value>,
    pub retries: Option<Value>,
    pub delay: Option<Value>,
    pub r#async: Option<Value>,
    pub poll: Option<Value>,
    /// The task as written, for `ansible_failed_task` and for plugins.
    pub written: Map,
    /// What surrounds it, which the tasks of an include inherit.
    pub place: Arc<Place>,
}

impl Task {
    /// As a banner shows it, given its name as written or rendered.
    pub fn title(&self, name: Option<&Text>) -> Text {
        let name = name.filter(|name| !name.is_empty());
        if let Some("include_role") = self.builtin() {
            // As in Ansible, this one task names the role that it brings, rather than the one that it is in.
            let role = self.args.get("name").or(self.args.get("role")).cloned().unwrap_or_default();
            return name.cloned().unwrap_or_else(|| format!("{} : {role}", self.action.written).into());
        }
        let name = name.unwrap_or(&self.action.written);
        self.role.as_ref().map_or_else(|| name.clone(), |role| format!("{} : {name}", role.full_name).into())
    }

    /// The short name, when the action is one that ferrible has built in.
    pub fn builtin(&self) -> Option<&str> {
        if let Provider::Builtin(name) = &self.action.provider { Some(name) } else { None }
    }
}

#[derive(Clone)]
pub struct Action {
    /// As written: `copy`, `ansible.builtin.copy`.
    pub written: Text,
    /// After routing: `ansible.builtin.copy`.
    pub resolved: Text,
    pub provider: Provider,
}

/// What answers to an action's name.
#[derive(Clone, Debug)]
pub enum Provider {
    /// One of ferrible's own actions or modules, by its short name. Includes and `meta` are among them.
    Builtin(Text),
    /// The user's own, or a collection's. An action plugin goes first. `builtin_action` is set when a user's module
    /// has the short name of a built-in action, which then drives it.
    Files { action_plugin: Option<Arc<Path>>, module: Option<Arc<Path>>, builtin_action: Option<Text> },
    /// The name is a template, or unknown after `action:`. It is resolved when the task runs.
    Templated,
}

#[derive(Clone)]
pub enum Loop {
    List(Value),
    /// `with_<lookup>`.
    With {
        lookup: Text,
        terms: Value,
    },
}

#[derive(Clone, Default)]
pub struct LoopControl {
    pub loop_var: Option<Value>,
    pub index_var: Option<Value>,
    pub label: Option<Value>,
    pub pause: Option<Value>,
    pub extended: Option<Value>,
    pub extended_allitems: Option<Value>,
    pub break_when: Vec<Value>,
}

#[derive(Clone)]
pub enum Register {
    Name(Text),
    /// Variable names, each with an expression over `_task`.
    Projections(Vec<(Text, Text)>),
}

/// Handlers stand in one flat list, in the order of their definition.
#[derive(Clone)]
pub struct Handler {
    pub task: Arc<Task>,
    pub listen: Vec<Text>,
    /// Handlers of one role or one `handlers:` section share this. Among those of one name, the first in the last
    /// section is the one that is notified.
    pub section: u64,
}

impl Step {
    /// The tasks in order, without those under `rescue` and `always`.
    pub fn main_tasks(steps: &[Step]) -> Vec<&Arc<Task>> {
        Step::collect(steps, false)
    }

    pub fn all_tasks(steps: &[Step]) -> Vec<&Arc<Task>> {
        Step::collect(steps, true)
    }

    fn collect(steps: &[Step], with_recovery: bool) -> Vec<&Arc<Task>> {
        let mut tasks = Vec::new();
        let mut pending: Vec<&Step> = steps.iter().rev().collect();
        while let Some(step) = pending.pop() {
            match step {
                Step::Task(task) => tasks.push(task),
                Step::Role(_, steps) => pending.extend(steps.iter().rev()),
                Step::Block(block) => {
                    let recovery = block.rescue.iter().chain(&block.always).filter(|_| with_recovery);
                    pending.extend(block.body.iter().chain(recovery).rev());
                }
            }
        }
        tasks
    }
}
