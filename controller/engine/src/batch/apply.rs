//! What a result changes: variables, the inventory, the recap, and the host's standing.

use std::sync::Arc;

use ferrible_actions::Effect;
use ferrible_events::{Event, Status};
use ferrible_inventory::HostId;
use ferrible_playbook::model::Task;
use ferrible_value::{Map, Result, Text, Value, map};

use super::task::Together;
use super::{Batch, Place, Standing};
use crate::effects;
use crate::execute::Completed;

impl Batch<'_> {
    pub(super) fn apply(&self, task: &Task, completed: Completed, together: Together, place: Place) -> Result<()> {
        let Completed { host, result, data, registered, effects, notify, .. } = completed;
        let alone = [host];
        let sharing = if together.run_once { self.hosts } else { &alone };
        let changed = data.flag("changed");
        if matches!(result.status, Status::Ok | Status::Changed) {
            for (delegate, effect) in &effects {
                self.take_effect(effect, host, delegate.as_ref().map_or(sharing, std::slice::from_ref))?;
            }
            if changed {
                self.notify(host, &notify, place)?;
            }
        }
        if !registered.is_empty() {
            sharing.iter().for_each(|host| self.run.store_mut().assign(*host, &registered));
        }
        if let (Some(role), Status::Ok | Status::Changed | Status::Failed) = (&task.role, result.status) {
            self.roster.note_role_ran(host, role.identity);
        }

        match (result.status, result.ignored) {
            // An include counts once for each file that it brings in.
            (Status::Ok | Status::Changed, _) if crate::execute::is_include(task) => {}
            (Status::Skipped, _) => self.run.count(host, |counts| counts.skipped += 1),
            (Status::Ok | Status::Changed, _) | (_, true) => self.run.count(host, |counts| {
                counts.ok += 1;
                counts.changed += u32::from(changed);
                counts.ignored += u32::from(result.ignored);
            }),
            (Status::Failed, false) => self.fail(task, host, sharing, data, place),
            (Status::Unreachable, false) => {
                self.run.count(host, |counts| counts.unreachable += 1);
                self.run.unreachable.borrow_mut().insert(host);
                self.roster.set(&alone, Standing::Gone);
                self.forget_layers();
            }
        }
        self.run.emit(Event::HostFinished(Arc::new(result)));
        Ok(())
    }

    /// Counts the failure for `host`, and takes all of `sharing` to the nearest rescue or out of the play.
    fn fail(&self, task: &Task, host: HostId, sharing: &[HostId], data: Map, place: Place) {
        self.fail_hosts(sharing, place);
        if place.rescuable {
            self.run.count(host, |counts| counts.rescued += 1);
            let failure = map! { "ansible_failed_task" => as_variable(task), "ansible_failed_result" => data };
            self.run.store_mut().assign(host, &failure);
        } else {
            self.run.count(host, |counts| counts.failed += 1);
        }
    }

    fn take_effect(&self, effect: &Effect, host: HostId, targets: &[HostId]) -> Result<()> {
        match effect {
            Effect::Stats { data, per_host, aggregate } => {
                let names = || targets.iter().map(|host| self.run.name(*host)).collect();
                let subjects: Vec<Text> = if *per_host { names() } else { vec!["_run".into()] };
                for subject in subjects {
                    add_stats(self.run.custom_stats.borrow_mut().entry(subject).or_default(), data, *aggregate);
                }
                return Ok(());
            }
            Effect::AddHost { .. } | Effect::GroupBy { .. } => {
                return effects::apply(&mut self.run.store_mut(), host, effect);
            }
            Effect::Facts(_) => targets.iter().for_each(|target| self.run.note_new_facts(*target)),
            Effect::Assign(_) | Effect::Include(_) => {}
        }
        targets.iter().try_for_each(|target| effects::apply(&mut self.run.store_mut(), *target, effect))
    }
}

fn add_stats(stats: &mut Map, data: &Map, aggregate: bool) {
    for (key, added) in data {
        let sum = match (stats.get(key).filter(|_| aggregate), added) {
            (None, _) => added.clone(),
            (Some(Value::Int(old)), Value::Int(new)) => Value::from(i128::from(*old) + i128::from(*new)),
            (Some(Value::Float(old)), Value::Float(new)) => (old + new).into(),
            (Some(Value::Str(old)), Value::Str(new)) => format!("{old}{new}").into(),
            (Some(Value::List(old)), Value::List(new)) => old.iter().chain(new).collect(),
            (Some(Value::Map(old)), Value::Map(new)) => {
                let mut merged = old.clone();
                merged.merge(new);
                merged.into()
            }
            // Values of different types don't add up, and the first stays.
            (Some(old), _) => old.clone(),
        };
        stats.insert(key, sum);
    }
}

/// `ansible_failed_task`. Its templates are left as text, since they may be what failed.
pub(super) fn as_variable(task: &Task) -> Value {
    let mut fields = task.written.clone();
    fields.remove(&task.action.written);
    fields.update(&map! {
        "name" => task.name.clone().unwrap_or_default(),
        "action" => &task.action.written,
        "_resolved_action" => &task.action.resolved,
        "args" => task.args.clone(),
    });
    for keyword in ferrible_playbook::model::Keyword::ALL {
        let inherited = match keyword.name() {
            "when" | "tags" | "environment" | "module_defaults" => task.frame.gathered(*keyword).into_iter().collect(),
            _ => task.frame.nearest(*keyword).next().cloned().unwrap_or_default(),
        };
        fields.insert(keyword.name(), inherited);
    }
    for absent in ["changed_when", "failed_when", "until", "loop", "register", "retries", "vars"] {
        fields.set_default(absent, Value::None);
    }
    Value::Map(fields).map_text(&|text| text.clone().untrusted())
}
