//! From a task to its action's result: `when`, the keywords, the arguments, the action itself.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use ferrible_actions::{Context, Effect, Line, Modes, News, Sent, Shown};
use ferrible_config::settings;
use ferrible_inventory::HostId;
use ferrible_playbook::model::{Action, Keyword, Provider};
use ferrible_template::Templar;
use ferrible_value::{Error, ErrorKind, Map, Result, Text, Value, map};

use super::remote::{Delegate, Remote};
use super::{Execution, Inclusion, Item, ItemScope, Progress, is_include, verdict};
use crate::keywords;

/// What is worked out once for an item, however often `until` runs it.
pub(super) struct Prepared {
    pub(super) action: Action,
    args: Map,
    modes: Modes,
    pub(super) delegate: Option<Delegate>,
    /// The host that `delegate_facts` sends facts to.
    facts_to: Option<HostId>,
}

pub(super) enum Begun {
    Finished(Box<Item>),
    Attempted(Box<(Prepared, Attempt)>),
}

pub(super) struct Attempt {
    /// A call on its way, or the result itself.
    state: Result<Result<Sent, Map>>,
    effects: Vec<Effect>,
    shown: Shown,
}

impl Begun {
    /// The line on which its call is on its way.
    pub(super) fn line(&self) -> Option<&Rc<Line>> {
        match self {
            Begun::Attempted(attempted) => attempted.1.state.as_ref().ok()?.as_ref().ok().map(|sent| &sent.line),
            Begun::Finished(_) => None,
        }
    }
}

impl Execution<'_> {
    pub(super) fn run_item(&self, scope: &ItemScope, progress: &Progress) -> Item {
        self.finish(self.begin(scope, None), scope, progress)
    }

    /// Goes as far as can be without waiting for the host.
    pub(super) fn begin(&self, scope: &ItemScope, earlier: Option<&Rc<Line>>) -> Begun {
        let templar = self.templar(scope);
        let begun = || {
            if let Some(condition) = keywords::first_false(&templar, "when", self.task.frame.gathered(Keyword::When))? {
                // As in ansible-core, `when` does not excuse a `delegate_to` that names no host.
                if let Some(name) = keywords::inherited::<Text>(&templar, &self.task.frame, Keyword::DelegateTo)?
                    && name.is_empty()
                {
                    self.delegate(name, scope)?;
                }
                return Ok(Begun::Finished(self.skipped(condition, &templar).into()));
            }
            if is_include(self.task) {
                return Ok(Begun::Finished(self.include(scope, &templar)?.into()));
            }
            let prepared = self.prepare(scope, &templar)?;
            let attempt = self.attempt(&prepared, scope, &templar, earlier);
            Ok(Begun::Attempted((prepared, attempt).into()))
        };
        begun().unwrap_or_else(|error| Begun::Finished(self.failed(scope, error).into()))
    }

    pub(super) fn finish(&self, begun: Begun, scope: &ItemScope, progress: &Progress) -> Item {
        match begun {
            Begun::Finished(item) => *item,
            Begun::Attempted(attempted) => {
                let (prepared, attempt) = *attempted;
                self.conclude(self.await_result(attempt, &prepared), &prepared, scope, progress)
            }
        }
    }

    pub(super) fn skipped(&self, condition: &Value, templar: &Templar) -> Item {
        let data = map! {
            "changed" => false, "failed" => false, "skipped" => true, "skip_reason" => "Conditional result was False",
            "false_condition" => condition.map_text(&|text| text.clone().untrusted()),
        };
        Item { data, no_log: self.no_log(templar), ..Item::default() }
    }

    fn include(&self, scope: &ItemScope, templar: &Templar) -> Result<Item> {
        let mut args = self.arguments(&self.task.action, &["apply"], templar)?;
        let mut file = None;
        if self.task.builtin() == Some("include_tasks") {
            let name = args.remove("_raw_params").or_else(|| args.remove("file")).filter(Value::is_truthy);
            let name = name.ok_or_else(|| Error::new("No file specified for include_tasks"))?.to_text();
            file = Some(self.job.shared.services.project.find_tasks_file(&self.job.play, self.task, &name));
        }
        let inclusions = vec![Inclusion { file, args, vars: scope.loop_vars.clone(), label: None }];
        let data = map! { "changed" => false, "failed" => false };
        Ok(Item { data, inclusions, no_log: self.no_log(templar), ..Item::default() })
    }

    fn prepare(&self, scope: &ItemScope, templar: &Templar) -> Result<Prepared> {
        let frame = &self.task.frame;
        let action = self.action(templar)?;
        let unrendered = match &action.provider {
            Provider::Builtin(name) => ferrible_actions::find(name).map_or(&[][..], |builtin| builtin.unrendered),
            _ => &[],
        };
        let delegate = keywords::inherited::<Text>(templar, frame, Keyword::DelegateTo)?;
        let delegate = delegate.map(|name| self.delegate(name, scope)).transpose()?;
        let delegates_facts = keywords::inherited(templar, frame, Keyword::DelegateFacts)?.unwrap_or(false);
        let facts_to = delegate.as_ref().filter(|_| delegates_facts).map(|delegate| {
            let unknown =
                || Error::new(format!("Cannot delegate facts to '{}', which is not in the inventory.", delegate.name));
            delegate.scope.host().ok_or_else(unknown)
        });
        Ok(Prepared {
            modes: self.modes(templar)?,
            args: self.arguments(&action, unrendered, templar)?,
            facts_to: facts_to.transpose()?,
            action,
            delegate,
        })
    }

    fn modes(&self, templar: &Templar) -> Result<Modes> {
        let (task, options, config) = (self.task, &self.job.shared.options, &self.job.shared.services.config);
        let flag = |keyword| keywords::inherited::<bool>(templar, &task.frame, keyword);
        let seconds = |count: i64| u64::try_from(count).ok().filter(|count| *count > 0).map(Duration::from_secs);
        let timeout = keywords::inherited::<i64>(templar, &task.frame, Keyword::Timeout)?;
        let poll = keywords::own::<i64>(templar, "poll", task.poll.as_ref())?;
        flag(Keyword::NoLog)?;
        Ok(Modes {
            check_mode: flag(Keyword::CheckMode)?.unwrap_or(options.check),
            diff: flag(Keyword::Diff)?.unwrap_or(options.diff),
            no_log: self.no_log(templar),
            timeout: seconds(timeout.unwrap_or(options.task_timeout.cast_signed())),
            async_limit: keywords::own::<i64>(templar, "async", task.r#async.as_ref())?.and_then(seconds),
            poll: seconds(poll.unwrap_or_else(|| config.get(&settings::DEFAULT_POLL_INTERVAL))).unwrap_or_default(),
        })
    }

    pub(super) fn attempt(
        &self,
        prepared: &Prepared,
        scope: &ItemScope,
        templar: &Templar,
        earlier: Option<&Rc<Line>>,
    ) -> Attempt {
        let remote = Remote { execution: self, prepared, scope, templar };
        let what = (self.task, &prepared.action, &prepared.args);
        let context = Context::new(&self.job.shared.services, &remote, what, &self.name, templar, prepared.modes);
        let state = ferrible_actions::run(&context).and_then(|step| {
            // Whatever was rendered without the earlier items' results must not be sent.
            let check = || if scope.was_premature() { scope.require_earlier() } else { Ok(()) };
            context.start(step, earlier, &check)
        });
        let (effects, shown) = context.into_notes();
        Attempt { state, effects, shown }
    }

    pub(super) fn await_result(&self, attempt: Attempt, prepared: &Prepared) -> Item {
        let Attempt { state, mut effects, shown } = attempt;
        let Modes { no_log, diff, timeout, .. } = prepared.modes;
        let delegate = prepared.delegate.as_ref().and_then(|delegate| delegate.label.clone());
        let late_action = matches!(self.task.action.provider, Provider::Templated).then(|| prepared.action.clone());
        let mut item = Item { no_log, diff, shown, delegate, late_action, ..Item::default() };
        let culprit = if matches!(state, Ok(Ok(_))) { "Module failed." } else { "Action failed." };
        match state.and_then(|state| state.map_or_else(Ok, |sent| sent.wait(&|news| self.report(news, prepared)))) {
            Ok(mut returned) => {
                // An action plugin may ask for its result to be hidden.
                item.no_log |= returned.remove("_ansible_no_log").is_some_and(|hide| hide.is_truthy());
                item.data = verdict::normalize(returned);
            }
            Err(error) => {
                let timed_out = error.kind() == ErrorKind::TimedOut;
                // Bad arguments read the same from an action as from a module.
                let error = if error.kind() == ErrorKind::Options { error } else { error.context("Task failed.") };
                item.fail(error.at(self.task.origin));
                item.shown = if item.shown == Shown::Always { Shown::WhenVerbose } else { item.shown };
                if timed_out {
                    item.data.insert("timedout", map! { "period" => timeout.unwrap_or_default().as_secs() });
                }
                return item;
            }
        }
        if item.data.flag("failed") {
            let message = item
                .data
                .get("msg")
                .filter(|message| message.is_truthy())
                .map_or("Unknown error.".into(), Value::to_text);
            let cause = item.data.text("exception").map(Error::new);
            item.blame(
                cause
                    .map_or_else(|| Error::new(&message), |cause| cause.context(&message))
                    .context(culprit)
                    .context("Task failed.")
                    .at(self.task.origin),
            );
        }
        // An action that says what becomes of its variables has not returned facts.
        if let Some(Value::Map(facts)) = item.data.get("ansible_facts").filter(|_| effects.is_empty()) {
            effects.push(Effect::Facts(facts.clone()));
        }
        item.effects = effects.into_iter().map(|effect| (prepared.facts_to, effect)).collect();
        item
    }

    pub(super) fn report(&self, news: News, prepared: &Prepared) {
        use ferrible_events::Event;
        let no_log = prepared.modes.no_log;
        let result = |data| Arc::new(self.result(&Item { data, no_log, ..Item::default() }));
        (self.emit)(match news {
            News::Message(text) => Event::Message(text),
            News::Progress(_) if no_log => return,
            News::Progress(progress) => {
                Event::Progress { task: self.job.info.clone(), host: self.name.clone(), progress }
            }
            News::AsyncPolled(status) => Event::AsyncPolled(result(status)),
            News::AsyncFinished(status) => Event::AsyncFinished(result(status)),
        });
    }
}
