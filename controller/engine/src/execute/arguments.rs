//! A task's action, arguments and environment, rendered for one item.

use ferrible_playbook::model::{Action, Keyword, Provider};
use ferrible_playbook::{RAW_PARAMS, is_free_form};
use ferrible_template::Templar;
use ferrible_value::{Error, ErrorKind, Map, Result, Value, map, notice};

use super::Execution;

impl Execution<'_> {
    pub(super) fn action(&self, templar: &Templar) -> Result<Action> {
        let action = &self.task.action;
        if !matches!(action.provider, Provider::Templated) {
            return Ok(action.clone());
        }
        self.job.shared.services.project.resolve(self.task, &templar.render(&(&action.written).into())?.to_text())
    }

    /// `unrendered` names the arguments that the action evaluates itself.
    pub(super) fn arguments(&self, action: &Action, unrendered: &[&str], templar: &Templar) -> Result<Map> {
        let finalize = || {
            let mut own = self.task.args.clone();
            let mut args = self.module_defaults(&action.resolved, templar)?;
            if let Some(template) = &self.task.args_template {
                args.update(&as_arguments(&template.into(), false, templar)?);
            }
            if own.text(RAW_PARAMS).is_some_and(|raw| raw.is_template()) && !is_free_form(&action.resolved) {
                args.update(&as_arguments(&own.remove(RAW_PARAMS).unwrap_or_default(), true, templar)?);
            }
            args.update(&own);
            // A secret that is only stored stays encrypted until something uses it.
            let stores = matches!(&action.provider, Provider::Builtin(name) if name == "set_fact");
            let render = if stores { Templar::render_to_store } else { Templar::render };
            render_entries_with(&args, unrendered, templar, render)
        };
        let args = finalize().map_err(|error: Error| {
            error
                .context(format!("Finalization of task args for '{}' failed.", action.resolved))
                .at(action.written.origin())
        })?;
        if args.contains_key(RAW_PARAMS) && refuses_raw_params(action) {
            let error = Error::new(format!("Action '{}' does not support raw params.", action.resolved));
            return Err(error.at(action.written.origin()));
        }
        Ok(args)
    }

    /// Their values are not rendered yet, since the task's own may replace them.
    pub(super) fn module_defaults(&self, module: &str, templar: &Templar) -> Result<Map> {
        let mut args = Map::new();
        if self.task.frame.has(Keyword::ModuleDefaults) {
            for defaults in self.job.shared.services.project.module_defaults(self.task, module)? {
                args.update(&as_arguments(&defaults, false, templar)?);
            }
        }
        Ok(args)
    }

    pub(super) fn environment(&self, action: &Action, templar: &Templar) -> Result<Map> {
        let mut environment = Map::new();
        for entry in self.task.frame.gathered(Keyword::Environment) {
            let rendered = match templar.render(entry) {
                // A play's environment often builds on the facts that are about to be gathered.
                Err(error) if error.kind() == ErrorKind::Undefined && gathers_facts(action) => continue,
                rendered => rendered
                    .map_err(|error| error.context("Error processing keyword 'environment'.").at(entry.origin()))?,
            };
            for part in rendered.as_items() {
                match part {
                    Value::Map(variables) => environment.update(variables),
                    Value::Omit => {}
                    other => notice::warn_at(
                        format_args!("could not parse environment value, skipping: a {}", other.type_name()),
                        entry.origin(),
                    ),
                }
            }
        }
        Ok(environment)
    }
}

fn gathers_facts(action: &Action) -> bool {
    matches!(&action.provider, Provider::Builtin(name) if name == "setup" || name == "gather_facts")
}

/// An argument that renders to `omit` is left out.
pub(super) fn render_entries(raw: &Map, unrendered: &[&str], templar: &Templar) -> Result<Map> {
    render_entries_with(raw, unrendered, templar, Templar::render)
}

fn render_entries_with<'t>(
    raw: &Map,
    unrendered: &[&str],
    templar: &Templar<'t>,
    render: fn(&Templar<'t>, &Value) -> Result<Value>,
) -> Result<Map> {
    if !raw.needs_rendering() {
        return Ok(raw.clone());
    }
    let mut args = Map::new();
    for (key, value) in raw {
        let blame =
            |error: Error| error.context(format!("Error while resolving value for '{key}'.")).at(value.origin());
        let is_unrendered = key.as_str().is_some_and(|key| unrendered.contains(&key));
        match if is_unrendered { value.clone() } else { render(templar, value).map_err(blame)? } {
            Value::Omit => {}
            value => drop(args.insert(templar.render(key)?, value)),
        }
    }
    Ok(args)
}

/// A mapping as it is, or what a template that stands for one gives.
fn refuses_raw_params(action: &Action) -> bool {
    let Provider::Builtin(name) = &action.provider else { return false };
    let takes_a_name = name.starts_with("include_") || name.starts_with("import_") || name == "meta";
    !takes_a_name && !is_free_form(&action.resolved) && !matches!(name.as_str(), "add_host" | "group_by" | "set_fact")
}

fn as_arguments(raw: &Value, may_be_text: bool, templar: &Templar) -> Result<Map> {
    match if raw.as_map().is_some() { raw.clone() } else { templar.render(raw)? } {
        Value::Map(args) => Ok(args),
        Value::Omit | Value::None => Ok(Map::new()),
        // Text that a template gave is never split into options: it may have come from a host.
        text @ Value::Str(_) if may_be_text => Ok(map! { RAW_PARAMS => text }),
        other => {
            Err(Error::new(format!("Task args must resolve to a 'dict', not '{}'.", other.type_name()))
                .at(raw.origin()))
        }
    }
}
