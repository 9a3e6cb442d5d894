//! One task, as written, to its model.

use std::sync::Arc;

use ferrible_template::PluginKind;
use ferrible_value::{Error, ErrorKind, Map, Result, Text, Value};

use super::action::Call;
use super::keywords::{Common, Part, include_takes, texts};
use super::place::Place;
use super::{Project, include, next_id};
use crate::args::RAW_PARAMS;
use crate::find::Kind;
use crate::model::{Loop, LoopControl, Register, Task};
use crate::names::validate_variable_name;

/// What a task says by itself, wherever it is used. A role's files are read for each use of the role, and an include's
/// for each item of its loop, so this is worked out once.
pub(super) struct Reading {
    written: Map,
    call: Call,
    repeat: Option<Loop>,
    common: Common,
    /// Without the action and the loop.
    keywords: Map,
}

impl Project {
    pub(super) fn read_task(&self, written: &Map, place: &Arc<Place>) -> Result<Task> {
        let key = (written.origin(), place.in_handlers);
        let known = self.readings.read().get(&key).filter(|reading| reading.written.is(written)).cloned();
        let reading = match known {
            Some(reading) => reading,
            None => {
                let reading = Arc::new(self.reading(written, place.in_handlers)?);
                self.readings.write().insert(key, reading.clone());
                reading
            }
        };
        let Reading { call, repeat, common, keywords, .. } = &*reading;
        let mut inside = place.inside(common.clone());
        match call.statement() {
            Some("meta") => check_meta(call, place)?,
            Some("include_tasks" | "include_role") => inside.add_params(common.vars.clone()),
            _ => {}
        }

        let given = |key: &str| keywords.get(key).filter(|value| !value.is_none());
        let conditions = |key: &str| given(key).map(|value| value.as_items().to_vec()).unwrap_or_default();
        Ok(Task {
            id: next_id(),
            name: given("name").map(Value::to_text).filter(|name| !name.is_empty()),
            origin: written.origin(),
            action: self.action_of(call, &inside.collections)?,
            args: call.args.clone(),
            args_template: call.args_template.clone(),
            frame: inside.frame,
            role: place.role.clone(),
            search_path: place.search_path(written.origin()),
            include_depth: place.include_depth,
            repeat: repeat.clone(),
            loop_control: keywords.get("loop_control").map(read_loop_control).transpose()?.unwrap_or_default(),
            register: given("register").map(read_register).transpose()?,
            changed_when: conditions("changed_when"),
            failed_when: conditions("failed_when"),
            until: conditions("until"),
            retries: given("retries").cloned(),
            delay: given("delay").cloned(),
            r#async: given("async").or(given("async_val")).cloned(),
            poll: given("poll").cloned(),
            written: written.clone(),
            place: place.clone(),
        })
    }

    fn reading(&self, written: &Map, in_handlers: bool) -> Result<Reading> {
        let mut keywords = written.clone();
        let mut call = Call::take(&mut keywords)?;
        let repeat = self.take_loop(&mut keywords)?;
        let statement = call.statement();
        let part = if in_handlers { Part::Handler } else { Part::Task };
        let class = match (statement, in_handlers) {
            (Some("include_role" | "import_role"), true) => {
                return Err(Error::parse(format!("Using '{}' as a handler is not supported.", call.name)));
            }
            (Some("include_role" | "import_role"), false) => "IncludeRole",
            (Some("include_tasks" | "import_tasks"), true) => "HandlerTaskInclude",
            (Some("include_tasks" | "import_tasks"), false) => "TaskInclude",
            (_, true) => "Handler",
            (_, false) => "Task",
        };
        let is_include = matches!(statement, Some("include_tasks" | "include_role"));
        self.drop_invalid(&mut keywords, class, |key| part.takes(key) && (!is_include || include_takes(key)))?;

        let common = self.read_common(part, &keywords)?;
        if let Some(statement) = statement.filter(|statement| *statement != "meta") {
            include::check_args(statement, &mut call, repeat.is_some())?;
        }
        Ok(Reading { written: written.clone(), call, repeat, common, keywords })
    }

    /// Takes out `loop` or `with_*`. One whose lookup is unknown stays, to be refused as any unknown key is.
    fn take_loop(&self, keywords: &mut Map) -> Result<Option<Loop>> {
        let mut repeat = keywords.remove("loop").filter(|items| !items.is_none()).map(Loop::List);
        let keys: Vec<Text> =
            keywords.keys().filter_map(Value::as_text).filter(|key| key.starts_with("with_")).cloned().collect();
        for key in keys {
            let lookup = key.piece(&key["with_".len()..]);
            if !PluginKind::Lookup.is_builtin(&lookup) && self.finder.plugin(Kind::Lookup, &lookup, &[])?.is_none() {
                continue;
            }
            if repeat.is_some() {
                return Err(Error::new(format!("duplicate loop in task: {lookup}")));
            }
            let terms = keywords.remove(&key).filter(|terms| !terms.is_none());
            let terms = terms.ok_or_else(|| Error::new(format!("you must specify a value when using {key}")))?;
            repeat = Some(Loop::With { lookup, terms });
        }
        Ok(match (repeat, keywords.get("loop_with")) {
            (Some(Loop::List(terms)), Some(Value::Str(lookup))) => Some(Loop::With { lookup: lookup.clone(), terms }),
            (repeat, _) => repeat,
        })
    }
}

fn check_meta(call: &Call, place: &Place) -> Result<()> {
    match call.args.get(RAW_PARAMS).and_then(Value::as_str) {
        Some("end_role") if place.in_handlers => Err(Error::parse("Cannot execute 'end_role' from a handler")),
        Some("end_role") if place.role.is_none() => {
            Err(Error::parse("Cannot execute 'end_role' from outside of a role"))
        }
        _ => Ok(()),
    }
}

fn read_loop_control(value: &Value) -> Result<LoopControl> {
    let Value::Map(written) = value else {
        let error = Error::parse("the `loop_control` value must be specified as a dictionary").at(value.origin());
        return Err(error.with_help("Its values may be templates, but it cannot be one as a whole."));
    };
    Part::LoopControl.check(written)?;
    let given = |key: &str| written.get(key).filter(|value| !value.is_none()).cloned();
    Ok(LoopControl {
        loop_var: given("loop_var"),
        index_var: given("index_var"),
        label: given("label"),
        pause: given("pause"),
        extended: given("extended"),
        extended_allitems: given("extended_allitems"),
        break_when: given("break_when").unwrap_or_default().as_items().to_vec(),
    })
}

fn read_register(value: &Value) -> Result<Register> {
    let name = |name: &Value| {
        let invalid = |error: Error| {
            error.context("Invalid 'register' specified.").at(value.origin()).with_kind(ErrorKind::Parse)
        };
        validate_variable_name(name).map(|()| name.to_text()).map_err(invalid)
    };
    match value {
        Value::Map(projections) => {
            let projections = projections.iter().map(|(key, expression)| Ok((name(key)?, as_expression(expression))));
            projections.collect::<Result<_>>().map(Register::Projections)
        }
        other => name(other).map(Register::Name),
    }
}

/// YAML has read an expression such as `1` as a value.
fn as_expression(value: &Value) -> Text {
    value.as_text().cloned().unwrap_or_else(|| value.to_text().trusted())
}

/// The topics that a handler listens to, also as they are named from outside its role.
pub(super) fn topics(handler: &Task) -> Result<Vec<Text>> {
    let mut topics = texts("listen", handler.written.get("listen").unwrap_or(&Value::None))?;
    if let Some(role) = &handler.role {
        let qualified = topics
            .iter()
            .flat_map(|topic| [&role.full_name, &role.name].map(|role| format!("{role} : {topic}").into()));
        topics.extend(qualified.collect::<Vec<Text>>());
        topics.dedup();
    }
    Ok(topics)
}
