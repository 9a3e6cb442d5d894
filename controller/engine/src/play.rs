//! One play: its prompts, its hosts, and each batch of them in turn.

use std::sync::Arc;

use ferrible_config::settings;
use ferrible_events::{Event, PlayInfo};
use ferrible_inventory::HostId;
use ferrible_playbook::model::{Keyword, Play, Prompt};
use ferrible_template::Templar;
use ferrible_value::{Error, Map, Result, Text, Value, map, notice};
use ferrible_vars::{Layers, Scope};

use crate::batch::Batch;
use crate::{Run, keywords, magic, selection, vars_files};

/// What follows a play or a batch.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Next {
    Play,
    /// Every host of a batch failed.
    Stop,
    /// More failed than `max_fail_percentage` allows.
    Abort,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Strategy {
    Linear,
    Free,
    HostPinned,
}

/// A play, with its own keywords rendered.
pub(crate) struct Plan {
    pub(crate) play: Arc<Play>,
    pub(crate) name: Text,
    pub(crate) prompted: Map,
    pub(crate) hosts: Vec<HostId>,
    pub(crate) host_names: Value,
    pub(crate) strategy: Strategy,
    /// The `debug` strategy: `linear`, with the debugger on.
    pub(crate) debugs: bool,
    pub(crate) gather_facts: Option<bool>,
    pub(crate) force_handlers: bool,
    pub(crate) max_fail_percentage: Option<f64>,
}

impl Run {
    pub(crate) async fn play(&self, play: &Arc<Play>) -> Result<Next> {
        self.store_mut().set_playbook_folder(&play.folder);
        let (plan, serial, info) = self.plan(play)?;
        let announce = |hosts: &[HostId]| {
            let hosts = hosts.iter().map(|host| self.name(*host)).collect();
            self.emit(Event::PlayStarted(Arc::new(PlayInfo {
                hosts,
                name: info.name.clone(),
                pattern: info.pattern.clone(),
                ..info
            })));
        };
        if plan.hosts.is_empty() {
            announce(&[]);
            self.emit(Event::NoHostsMatched);
        }
        for hosts in selection::batches(&plan.hosts, serial.as_items())? {
            announce(hosts);
            let lost = || self.failed.borrow().len() + self.unreachable.borrow().len();
            let lost_before = lost();
            let ending = Batch::new(self, &plan, hosts).run().await?;
            if ending.aborted {
                return Ok(Next::Abort);
            } else if lost() == lost_before + hosts.len() {
                return Ok(Next::Stop);
            } else if ending.play_ended {
                break;
            }
        }
        Ok(Next::Play)
    }

    fn plan(&self, play: &Arc<Play>) -> Result<(Plan, Value, PlayInfo)> {
        let services = &self.shared.services;
        let prompted = self.prompt(play)?;
        let scope = self.play_scope(
            play,
            magic::play_layers(play, &play.name.clone().unwrap_or_default(), &prompted, &play.roles),
        )?;
        let templar = &Templar::new(&services.templates, &scope);

        let patterns = keywords::own::<Value>(templar, "hosts", Some(&play.hosts))?.unwrap_or_default();
        let pattern = patterns.as_items().iter().map(Value::to_string).collect::<Vec<_>>().join(",");
        let mut hosts = scope.store().inventory().select(&pattern)?;
        if let Some(order) = keywords::own(templar, "order", play.order.as_ref())? {
            selection::order(&mut hosts, &order, scope.store().inventory())?;
        }
        let name = play.name.as_ref().map(|name| crate::execute::render_name(templar, name));
        let name = name.filter(|name| !name.is_empty()).unwrap_or_else(|| pattern.as_str().into());
        let strategy = keywords::own::<Text>(templar, "strategy", play.strategy.as_ref())?;
        let strategy = strategy.unwrap_or_else(|| services.config.get(&settings::DEFAULT_STRATEGY).into());
        let (strategy, debugs) = strategy_named(&strategy)?;
        let percentage = keywords::own::<Text>(templar, "max_fail_percentage", play.max_fail_percentage.as_ref())?;
        let percentage = percentage.map(|text| Value::from(text.trim_end_matches('%')));

        let info = PlayInfo {
            id: play.id,
            name: name.clone(),
            origin: play.origin,
            pattern: pattern.into(),
            hosts: Vec::new(),
            check_mode: keywords::inherited(templar, &play.frame, Keyword::CheckMode)
                .ok()
                .flatten()
                .unwrap_or(self.shared.options.check),
            lockstep: strategy == Strategy::Linear,
        };
        let plan = Plan {
            play: play.clone(),
            name,
            prompted,
            host_names: hosts.iter().map(|host| self.name(*host)).collect(),
            hosts,
            strategy,
            debugs,
            gather_facts: keywords::own(templar, "gather_facts", play.gather_facts.as_ref())?,
            force_handlers: keywords::own(templar, "force_handlers", play.force_handlers.as_ref())?
                .unwrap_or(self.shared.options.force_handlers),
            max_fail_percentage: keywords::own(templar, "max_fail_percentage", percentage.as_ref())?,
        };
        Ok((plan, keywords::own(templar, "serial", play.serial.as_ref())?.unwrap_or_default(), info))
    }

    /// What a play's own keywords see.
    pub(crate) fn play_scope(&self, play: &Play, layers: Layers) -> Result<Scope> {
        let services = &self.shared.services;
        let layers = Arc::new(layers);
        let scope = Scope::of_play(self.snapshot(), layers.clone());
        Ok(scope.with_layers(vars_files::with_vars_files(
            play,
            &scope,
            &layers,
            &services.templates,
            &services.loader,
        )?))
    }

    /// `vars_prompt`.
    fn prompt(&self, play: &Play) -> Result<Map> {
        let mut answers = Map::new();
        for prompt in play.vars_prompt.iter().filter(|prompt| !self.snapshot().is_extra(&prompt.name)) {
            let scope = self.play_scope(play, magic::play_layers(play, &Text::default(), &answers, &play.roles))?;
            let templar = Templar::new(&self.shared.services.templates, &scope);
            let name = templar.render(&prompt.name.clone().into())?;
            answers.insert(name, self.answer(prompt, &templar)?);
        }
        Ok(answers)
    }

    fn answer(&self, prompt: &Prompt, templar: &Templar) -> Result<Value> {
        let options = templar.render(&prompt.options.clone().into())?;
        let option = |name| options.get(name).filter(|value| !value.is_none());
        let flag = |name, default| option(name).and_then(Value::to_bool).unwrap_or(default);
        let console = &self.shared.services.console;
        self.flush();

        let mut answer = None;
        if console.is_interactive() {
            let question = option("prompt").map_or_else(|| prompt.name.to_string(), Value::to_string);
            let question = option("default")
                .map_or_else(|| format!("{question}: "), |default| format!("{question} [{default}]: "));
            let ask = |question: &str| console.ask(question, !flag("private", true), None);
            answer = ask(&question)?;
            while flag("confirm", false) && answer != ask(&format!("confirm {question}"))? {
                self.emit(Event::Message("***** VALUES ENTERED DO NOT MATCH ****".into()));
                self.flush();
                answer = ask(&question)?;
            }
        } else {
            notice::warn("Not prompting as we are not in interactive mode");
        }
        let mut answer = match (answer, option("default")) {
            (Some(answer), None) => Value::from(answer),
            (Some(answer), Some(_)) if !answer.is_empty() => answer.into(),
            (_, default) => default.cloned().unwrap_or_default(),
        };
        if let Some(scheme) = option("encrypt") {
            let hashing =
                map! { "text" => answer, "scheme" => scheme, "salt" => option("salt"), "size" => option("salt_size") };
            let expression = Text::from("text | password_hash(scheme, salt=salt, salt_size=size)").trusted();
            answer = Templar::new(&self.shared.services.templates, &hashing).evaluate(&expression)?;
        }
        Ok(if flag("unsafe", false) { answer } else { answer.map_text(&|text| text.clone().trusted()) })
    }
}

fn strategy_named(name: &Text) -> Result<(Strategy, bool)> {
    match name.trim_start_matches("ansible.builtin.").trim_start_matches("ansible.legacy.") {
        "linear" => Ok((Strategy::Linear, false)),
        "debug" => Ok((Strategy::Linear, true)),
        "free" => Ok((Strategy::Free, false)),
        "host_pinned" => Ok((Strategy::HostPinned, false)),
        _ => {
            let error = Error::new(format!("Invalid play strategy specified: {name}")).at(name.origin());
            Err(error.with_help("ferrible has linear, free, host_pinned and debug. It does not run strategy plugins."))
        }
    }
}
