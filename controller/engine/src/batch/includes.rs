//! `include_tasks` and `include_role`: hosts that ask for the same thing get it together.

use std::sync::Arc;
use std::time::Duration;

use ferrible_events::{Event, Status, TaskResult};
use ferrible_inventory::HostId;
use ferrible_playbook::Included;
use ferrible_playbook::model::Step;
use ferrible_value::{Error, ErrorKind, Result, Text, Value, map};
use foldhash::HashMap;

use super::{Batch, Place};
use crate::execute::{Inclusion, Job};

impl Batch<'_> {
    /// Reads what the hosts asked for, and gives the steps that each group of them is to run.
    pub(super) fn load_inclusions(
        &self,
        job: &Job,
        order: &[HostId],
        mut asked: Vec<(HostId, Inclusion)>,
        place: Place,
        any_lost: &mut bool,
    ) -> Result<Vec<(Vec<Step>, Vec<HostId>)>> {
        if asked.is_empty() {
            return Ok(Vec::new());
        }
        let positions: HashMap<_, _> = order.iter().enumerate().map(|(position, host)| (*host, position)).collect();
        asked.sort_by_key(|(host, _)| positions.get(host).copied());
        let mut loaded = Vec::new();
        for (inclusion, hosts) in group(asked) {
            match self.load(job, &inclusion, place) {
                Ok((name, included)) => {
                    hosts.iter().for_each(|host| self.run.count(*host, |counts| counts.ok += 1));
                    let names = hosts.iter().map(|host| self.run.name(*host)).collect();
                    self.run.emit(Event::Included {
                        task: job.info.clone(),
                        name,
                        hosts: names,
                        item: inclusion.label,
                    });
                    self.handlers.add(included.handlers);
                    if !included.roles.is_empty() {
                        self.roles.borrow_mut().extend(included.roles);
                        self.forget_layers();
                    }
                    loaded.push((included.steps, hosts));
                }
                Err(error) if error.kind() == ErrorKind::Parse => return Err(error),
                Err(error) => {
                    *any_lost = true;
                    hosts.iter().for_each(|host| self.fail_inclusion(job, *host, &error, place));
                }
            }
        }
        Ok(loaded)
    }

    fn load(&self, job: &Job, inclusion: &Inclusion, place: Place) -> Result<(Text, Included)> {
        let (project, play) = (&self.run.shared.services.project, &self.plan.play);
        let Inclusion { file, args, vars, .. } = inclusion;
        match file {
            Some(file) => {
                let included =
                    project.include_tasks(play, &job.task, file, args, vars.clone(), place.handler.is_some())?;
                Ok((file.as_path().into(), included))
            }
            None => {
                let name = args.get("name").or(args.get("role")).map(Value::to_text).unwrap_or_default();
                Ok((name, project.include_role(play, &job.task, args, vars.clone(), place.handler.is_some())?))
            }
        }
    }

    fn fail_inclusion(&self, job: &Job, host: HostId, error: &Error, place: Place) {
        let data = map! { "changed" => false, "failed" => true, "msg" => error.to_string() };
        // Ansible counts this as a failure even where a rescue follows.
        self.run.count(host, |counts| counts.failed += 1);
        self.fail_hosts(&[host], place);
        self.run.emit(Event::HostFinished(Arc::new(TaskResult {
            error: Some(error.clone().at(job.task.origin)),
            ..self.result(&job.info, host, Status::Failed, data)
        })));
    }

    /// A result that the coordinator itself arrives at.
    pub(super) fn result(
        &self,
        task: &Arc<ferrible_events::TaskInfo>,
        host: HostId,
        status: Status,
        data: ferrible_value::Map,
    ) -> TaskResult {
        TaskResult {
            task: task.clone(),
            host: self.run.name(host),
            delegate: None,
            connection: None,
            status,
            ignored: false,
            data,
            item: None,
            error: None,
            always_shown: false,
            never_shown: false,
            no_log: false,
            elapsed: Duration::ZERO,
        }
    }
}

/// A host that asks for the same thing twice, by a loop with equal items, gets it twice.
#[expect(clippy::mutable_key_type, reason = "what a value remembers is no part of its hash")]
fn group(asked: Vec<(HostId, Inclusion)>) -> Vec<(Inclusion, Vec<HostId>)> {
    let mut groups: Vec<(Inclusion, Vec<HostId>)> = Vec::new();
    let mut times_asked = HashMap::default();
    let mut positions = HashMap::default();
    for (host, inclusion) in asked {
        let what = (inclusion.file.clone(), Value::from(inclusion.args.clone()), Value::from(inclusion.vars.clone()));
        let time = *times_asked.entry((host, what.clone())).and_modify(|times| *times += 1).or_insert(0_usize);
        let position = *positions.entry((what, time)).or_insert(groups.len());
        match groups.get_mut(position) {
            Some((_, hosts)) => hosts.push(host),
            None => groups.push((inclusion, vec![host])),
        }
    }
    groups
}
