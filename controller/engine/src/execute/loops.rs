//! Loops. Items that don't depend on one another go to the host together, so that a loop costs one round trip.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use ferrible_actions::{Effect, Shown};
use ferrible_events::{Event, Status};
use ferrible_inventory::HostId;
use ferrible_playbook::model::{Keyword, Loop, Provider};
use ferrible_value::{Error, ErrorKind, List, Map, Result, Text, Value, map, notice};

use super::attempt::Begun;
use super::{Execution, Item, ItemScope, Progress, retries};
use crate::keywords;

/// How many items may be on their way at once. It bounds memory, and is far more than a round trip's worth.
const WINDOW: usize = 256;

/// A loop that appends to a list with `set_fact` has a longer copy of it in each item's result. Where nothing reads the
/// results, only this many keep their facts, or memory would grow with the square of the loop's length.
const KEPT_FACTS: usize = 1000;

/// `loop_control`, rendered.
struct Control {
    loop_var: Text,
    index_var: Option<Text>,
    pause: Option<Duration>,
    extended: bool,
    all_items: bool,
}

/// A loop under way.
struct Looping<'a> {
    execution: &'a Execution<'a>,
    control: Control,
    /// The host's variables, with the facts of the items so far and the last item's own.
    scope: ItemScope<'a>,
    progress: Progress,
    whole: Item,
    on_their_way: VecDeque<(Map, Begun)>,
    has_broken: bool,
    drops_facts: bool,
}

impl<'a> Execution<'a> {
    /// Gives the whole loop's outcome, the last item's scope, and each item's result.
    pub(super) fn run_loop(&'a self, repeat: &Loop, scope: ItemScope<'a>) -> (Item, ItemScope<'a>, Progress) {
        let misuse = |error: Error| error.with_kind(ErrorKind::Options);
        let (items, control) =
            match self.items(repeat, &scope).and_then(|items| Ok((items, self.control(&scope).map_err(misuse)?))) {
                Ok(found) => found,
                Err(error) => {
                    let item = self.without_items(error, &scope);
                    let progress = Progress::single(item.data.clone());
                    return (item, scope, progress);
                }
            };
        let whole =
            Item { ignored: true, no_log: items.is_empty() && self.no_log(&self.templar(&scope)), ..Item::default() };
        let progress = Progress::of_loop();
        let mut looping = Looping {
            execution: self,
            control,
            scope,
            progress,
            whole,
            on_their_way: VecDeque::new(),
            has_broken: false,
            drops_facts: items.len() > KEPT_FACTS && !self.job.shared.services.reads_result_of(self.task),
        };
        looping.run(&items);
        let Looping { mut whole, scope, progress, .. } = looping;
        let warnings = std::mem::take(&mut whole.data);
        whole.data = progress.loop_result().unwrap_or_default();
        whole.data.update(&warnings);
        whole.ignored &= whole.is_lost();
        (whole, scope, progress)
    }

    fn items(&self, repeat: &Loop, scope: &ItemScope) -> Result<List> {
        let templar = self.templar(scope);
        match repeat {
            Loop::With { lookup, terms } => Ok(templar.lookup(lookup, terms.clone())?.into()),
            Loop::List(raw) => match templar.render(raw).map_err(|error| error.at(raw.origin()))? {
                Value::List(items) => Ok(items),
                other => {
                    let error = Error::options(format!(
                        "The `loop` value must resolve to a 'list', not '{}'.",
                        other.type_name()
                    ));
                    Err(error.at(raw.origin()).with_help("Give a list, or a template whose value is a list."))
                }
            },
        }
    }

    /// A loop over something undefined is no failure when `when` rules the task out anyway.
    fn without_items(&self, error: Error, scope: &ItemScope) -> Item {
        let templar = self.templar(scope);
        let conditions = self.task.frame.gathered(Keyword::When);
        if let (ErrorKind::Undefined, Ok(Some(condition))) =
            (error.kind(), keywords::first_false(&templar, "when", conditions))
        {
            return self.skipped(condition, &templar);
        }
        let mut item = self.failed(scope, error.clone());
        if error.kind() == ErrorKind::Options {
            item.fail(error);
        }
        item
    }

    fn control(&self, scope: &ItemScope) -> Result<Control> {
        let (templar, control) = (&self.templar(scope), &self.task.loop_control);
        let loop_var: Text =
            keywords::own(templar, "loop_var", control.loop_var.as_ref())?.unwrap_or_else(|| "item".into());
        let index_var: Option<Text> = keywords::own(templar, "index_var", control.index_var.as_ref())?;
        for (keyword, name) in [("loop_var", Some(&loop_var)), ("index_var", index_var.as_ref())] {
            let Some(name) = name else { continue };
            ferrible_playbook::validate_variable_name(&name.into())
                .map_err(|error| error.context(format!("Invalid '{keyword}'.")))?;
            if scope.is_set(name) {
                let advice = format!("Set `{keyword}` in the task's `loop_control` to another name.");
                notice::warn_at(format_args!("The variable '{name}' is already in use. {advice}"), self.task.origin);
            }
        }
        let pause = keywords::own::<f64>(templar, "pause", control.pause.as_ref())?;
        Ok(Control {
            loop_var,
            index_var,
            pause: pause.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
            extended: keywords::own(templar, "extended", control.extended.as_ref())?.unwrap_or(false),
            all_items: keywords::own(templar, "extended_allitems", control.extended_allitems.as_ref())?.unwrap_or(true),
        })
    }

    /// Whether, for all that can be told beforehand, no item needs the result of the one before it.
    fn may_send_ahead(&self) -> bool {
        let task = self.task;
        let gives_facts = |name: &str| name.ends_with("_facts") || matches!(name, "setup" | "getent" | "hostname");
        matches!(&task.action.provider, Provider::Builtin(name) if !gives_facts(name))
            && !retries(task)
            && task.r#async.is_none()
            && task.loop_control.pause.is_none()
            && task.loop_control.break_when.is_empty()
            && !task.frame.has(Keyword::DelegateTo)
    }
}

impl Looping<'_> {
    fn run(&mut self, items: &List) {
        let execution = self.execution;
        let services = &execution.job.shared.services;
        let mut sends_ahead = execution.may_send_ahead();
        for index in 0..items.len() {
            let pause = self.control.pause.filter(|_| index > 0).unwrap_or_default();
            if self.has_broken || services.sleep(pause).is_err() {
                break;
            }
            let loop_vars = self.control.variables(items, index);
            let mut begun = self.begin(&loop_vars);
            if self.scope.needs_earlier.take().is_some_and(AtomicBool::into_inner) {
                sends_ahead = false;
                self.finish_down_to(0);
                begun = self.begin(&loop_vars);
            }
            // On the controller itself, an item may read what the one before it wrote, and there is no trip to save.
            let is_far = begun.line().is_some_and(|line| !line.target.is_local()) || !self.on_their_way.is_empty();
            self.on_their_way.push_back((loop_vars, begun));
            self.finish_down_to(if sends_ahead && is_far { WINDOW } else { 0 });
        }
        self.finish_down_to(0);
    }

    /// If the item turns out to need those on their way, nothing is done for it, and the scope says so.
    fn begin(&mut self, loop_vars: &Map) -> Begun {
        self.scope.loop_vars = loop_vars.clone();
        self.scope.results = self.execution.result_variables(&self.progress);
        self.scope.needs_earlier = (!self.on_their_way.is_empty()).then(AtomicBool::default);
        self.execution.begin(&self.scope, self.on_their_way.iter().find_map(|(_, begun)| begun.line()))
    }

    fn finish_down_to(&mut self, left: usize) {
        while self.on_their_way.len() > left {
            let Some((loop_vars, begun)) = self.on_their_way.pop_front() else { break };
            self.scope.loop_vars = loop_vars;
            let mut item = self.execution.finish(begun, &self.scope, &self.progress);
            if let Err(error) = self.wrap_up(&mut item) {
                item.fail(error.context("Task failed.").at(self.execution.task.origin));
                self.execution.settle(&mut item, &self.execution.templar(&self.scope));
                self.has_broken = true;
            }
            self.record(item);
        }
    }

    /// Adds the loop's own part to an item's result.
    fn wrap_up(&mut self, item: &mut Item) -> Result<()> {
        let (execution, scope) = (self.execution, &self.scope);
        let control = &execution.task.loop_control;
        item.data.update(&scope.loop_vars);
        item.label = scope.loop_vars.get(&self.control.loop_var).cloned();
        if let Some(label) = &control.label {
            // A label is only for show, and often names what a skipped item lacks.
            let scope = scope.with_results(execution.result_variables(&self.progress.with_current(item.data.clone())));
            match execution.templar(&scope).render(label) {
                Ok(label) => item.label = Some(label),
                Err(error) => {
                    let earlier = item.data.get("warnings").map_or(&[][..], Value::as_items).iter().cloned();
                    let warning = format!("Failed to template loop_control.label: {error}");
                    item.data.insert("warnings", earlier.chain([warning.into()]).collect::<Value>());
                }
            }
        }
        if control.break_when.is_empty() {
            return self.scope.take_in(&item.effects);
        }
        match execution.holds("break_when", &control.break_when, item, scope, &self.progress) {
            Ok(holds) => self.has_broken |= holds,
            // The item's own message stays.
            Err(error) => {
                item.data.insert("break_when_result", error.chain().last().map(Error::message));
                item.data.insert("failed", true);
                item.blame(error.context("Task failed.").at(execution.task.origin));
                execution.settle(item, &execution.templar(scope));
                execution.settle(item, &execution.templar(scope));
                self.has_broken = true;
            }
        }
        self.scope.take_in(&item.effects)
    }

    fn record(&mut self, mut item: Item) {
        let (execution, whole) = (self.execution, &mut self.whole);
        let earlier = self.progress.items.as_ref().map_or(0, |items| items.len());
        if self.drops_facts && earlier >= KEPT_FACTS && !item.is_lost() {
            item.data.remove("ansible_facts");
        }
        let result = execution.result(&item);
        execution.show_diff(&item, &result);
        for inclusion in &mut item.inclusions {
            inclusion.label = result.item.clone();
        }
        if item.is_lost() {
            whole.ignored &= item.ignored;
        }
        if result.status != Status::Skipped {
            whole.delegate = item.delegate;
        }
        (execution.emit)(Event::ItemFinished(Arc::new(result)));

        for key in ["warnings", "deprecations"] {
            if let Some(Value::List(notices)) = item.data.get(key) {
                let earlier = whole.data.get(key).map_or(&[][..], Value::as_items);
                let all: Value =
                    earlier.iter().chain(notices.iter().filter(|notice| !earlier.contains(notice))).collect();
                whole.data.insert(key, all);
            }
        }
        whole.no_log |= item.no_log;
        whole.shown = if matches!(item.shown, Shown::Never | Shown::Censored) { item.shown } else { whole.shown };
        if is_overridden(&whole.effects, &item.effects) {
            whole.effects.pop();
        }
        whole.effects.append(&mut item.effects);
        whole.inclusions.append(&mut item.inclusions);
        whole.notify.append(&mut item.notify);
        // `_task` shares the list, which would otherwise be copied for each item.
        self.scope.results = Map::new();
        self.progress.items.get_or_insert_default().push(item.data);
    }
}

/// Whether the last of the earlier effects only assigns variables that the later ones assign again.
fn is_overridden(earlier: &[(Option<HostId>, Effect)], later: &[(Option<HostId>, Effect)]) -> bool {
    match (earlier.last(), later) {
        (Some((host, Effect::Assign(old))), [(same_host, Effect::Assign(new))]) => {
            host == same_host && old.keys().eq(new.keys())
        }
        _ => false,
    }
}

impl Control {
    fn variables(&self, items: &List, index: usize) -> Map {
        let mut variables = map! { "ansible_loop_var" => &self.loop_var, &self.loop_var => &items[index] };
        if let Some(index_var) = &self.index_var {
            variables.update(&map! { "ansible_index_var" => index_var, index_var => index });
        }
        if self.extended {
            let length = items.len();
            let mut position = map! {
                "index" => index + 1, "index0" => index, "first" => index == 0, "last" => index + 1 == length,
                "length" => length, "revindex" => length - index, "revindex0" => length - index - 1,
            };
            let all = self.all_items.then(|| Value::from(items.clone()));
            let previous = index.checked_sub(1).map(|index| items[index].clone());
            for (key, value) in [("allitems", all), ("nextitem", items.get(index + 1).cloned()), ("previtem", previous)]
            {
                position.entries_mut().extend(value.map(|value| (key.into(), value)));
            }
            variables.insert("ansible_loop", position);
        }
        variables
    }
}
