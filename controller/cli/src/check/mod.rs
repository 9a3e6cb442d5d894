//! Finds the mistakes in a playbook, and what it needs, without contacting a host. Only what is sure to be wrong
//! counts as a mistake.

mod arguments;
mod handlers;
mod includes;
mod plugins;
mod summary;
mod templates;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use ferrible_playbook::Project;
use ferrible_playbook::model::{Play, Playbook, Provider, Role, Step, Task};
use ferrible_sdk::Spec;
use ferrible_template::{Environment, PluginKind};
use ferrible_value::{Error, Origin, Text};

use handlers::Notifications;
pub use summary::{Findings, Need};

pub struct Checker<'a> {
    project: &'a Project,
    templates: &'a Environment,
    findings: Findings,
    /// Where the tasks and variables were written that have been looked at. A role that many plays use is checked once.
    seen: HashSet<Origin>,
    specs: HashMap<Text, Option<Rc<Spec>>>,
    plugins: HashMap<(PluginKind, Text), plugins::Source>,
    /// The task that is being looked at.
    current: Option<Origin>,
}

/// What is gathered along one play.
struct Tour<'a> {
    play: &'a Play,
    notifications: Notifications,
    /// The files and roles that its includes have led to.
    followed: HashSet<(PathBuf, Option<Text>)>,
}

impl<'a> Checker<'a> {
    pub fn new(project: &'a Project, templates: &'a Environment) -> Checker<'a> {
        let (findings, seen, specs, plugins) = Default::default();
        Checker { project, templates, findings, seen, specs, plugins, current: None }
    }

    pub fn playbook(&mut self, playbook: &Playbook) {
        playbook.plays.iter().for_each(|play| self.play(play));
    }

    pub fn mistake(&mut self, error: Error) {
        self.findings.mistakes.push(error);
    }

    pub fn finish(mut self) -> Findings {
        self.findings.mistakes.extend(self.project.take_problems());
        let mut by_place = BTreeMap::new();
        for error in std::mem::take(&mut self.findings.mistakes) {
            let place = error.chain().filter_map(Error::origin).last();
            let key = (place.map(|place| (place.source.to_string(), place.line, place.column)), error.to_string());
            by_place.entry(key).or_insert(error);
        }
        Findings { mistakes: by_place.into_values().collect(), ..self.findings }
    }

    fn play(&mut self, play: &Play) {
        self.value(&play.hosts);
        self.variables(&play.vars);
        match self.project.read_vars_files(play) {
            Ok(files) => files.iter().for_each(|variables| self.variables(variables)),
            Err(error) => self.mistake(error),
        }
        let mut tour = Tour { play, notifications: Notifications::default(), followed: HashSet::new() };
        tour.notifications.add_handlers(&play.handlers);
        play.roles.iter().for_each(|role| self.role(role));
        for steps in [&play.pre_tasks, &play.tasks, &play.post_tasks] {
            self.steps(steps, &mut tour);
        }
        play.handlers.iter().for_each(|handler| self.task(&handler.task, &mut tour));
        self.findings.mistakes.extend(tour.notifications.unanswered());
    }

    fn role(&mut self, role: &Role) {
        role.defaults.iter().chain(&role.vars).chain(&role.params).for_each(|variables| self.variables(variables));
    }

    fn steps(&mut self, steps: &[Step], tour: &mut Tour) {
        Step::all_tasks(steps).into_iter().for_each(|task| self.task(task, tour));
    }

    fn task(&mut self, task: &Arc<Task>, tour: &mut Tour) {
        tour.notifications.add_task(task);
        if let Some(origin) = task.origin.filter(|origin| self.seen.insert(*origin)) {
            self.findings.tasks += 1;
            self.current = Some(origin);
            self.classify(task);
            self.task_templates(task);
            self.arguments(task, tour.play);
            self.current = None;
            task.frame.vars.iter().for_each(|variables| self.variables(variables));
        }
        match task.builtin() {
            Some("include_tasks") => self.include_tasks(task, tour),
            Some("include_role") => self.include_role(task, tour),
            _ => {}
        }
    }

    fn classify(&mut self, task: &Task) {
        let name = &task.action.resolved;
        let is_python = |path: &Option<Arc<std::path::Path>>| {
            path.as_ref().is_some_and(|path| path.extension().is_some_and(|extension| extension == "py"))
        };
        match &task.action.provider {
            Provider::Files { action_plugin, .. } if is_python(action_plugin) => {
                self.need(Need::Python, "action", name, task.origin)
            }
            Provider::Files { module, .. } if is_python(module) => self.need(Need::Python, "module", name, task.origin),
            Provider::Builtin(short) if !arguments::is_built_in(short) => {
                self.need(Need::Missing, "module", name, task.origin)
            }
            Provider::Templated if name.is_template() => self.need(Need::Unknown, "action", name, task.origin),
            Provider::Templated => {
                self.project.resolve(task, name).err().into_iter().for_each(|error| self.mistake(error))
            }
            _ => {}
        }
    }

    fn need(&mut self, need: Need, kind: impl ToString, name: &Text, origin: Option<Origin>) {
        let places = self.findings.needs.entry((need, kind.to_string(), name.clone())).or_default();
        places.extend(origin.filter(|origin| !places.contains(origin)));
        if need != Need::Unknown {
            self.findings.not_native.extend(self.current);
        }
    }
}
