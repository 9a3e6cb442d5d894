//! A task's action, arguments and environment, rendered for one item.

use ferrible_playbook::model::{Action, Keyword, Provider};
use ferrible_template::Templar;
use ferrible_value::{Error, ErrorKind, Map, Result, Value, notice};

use super::Execution;

/// Their free-form text is a command or a path, not `key=value` pairs.
const FREE_FORM: [&str; 12] = [
    "command",
    "shell",
    "script",
    "raw",
    "include_vars",
    "include_tasks",
    "include_role",
    "import_tasks",
    "import_role",
    "meta",
    "win_command",
    "win_shell",
];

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
            let mut args = self.module_defaults(&action.resolved, unrendered, templar)?;
            if let Some(template) = &self.task.args_template {
                args.update(&as_arguments(templar.render(&template.into())?, template.origin())?);
            }
            let mut own = render_entries(&self.task.args, unrendered, templar)?;
            let short_name = action.resolved.rsplit('.').next().unwrap_or_default();
            let is_all_arguments = self.task.args.text("_raw_params").is_some_and(|raw| raw.is_template())
                && !FREE_FORM.contains(&short_name);
            if is_all_arguments && let Some(all) = own.remove("_raw_params") {
                args.update(&as_arguments(all, self.task.origin)?);
            }
            args.update(&own);
            Ok(args)
        };
        finalize().map_err(|error: Error| {
            error
                .context(format!("Finalization of task args for '{}' failed.", action.resolved))
                .at(action.written.origin())
        })
    }

    pub(super) fn module_defaults(&self, module: &str, unrendered: &[&str], templar: &Templar) -> Result<Map> {
        let mut args = Map::new();
        if self.task.frame.has(Keyword::ModuleDefaults) {
            for defaults in self.job.shared.services.project.module_defaults(self.task, module)? {
                args.update(&match &defaults {
                    Value::Map(defaults) => render_entries(defaults, unrendered, templar)?,
                    template => as_arguments(templar.render(template)?, template.origin())?,
                });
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

/// An argument that renders to `omit` is left out, so a default shows through.
fn render_entries(raw: &Map, unrendered: &[&str], templar: &Templar) -> Result<Map> {
    if !raw.needs_rendering() {
        return Ok(raw.clone());
    }
    let mut args = Map::new();
    for (key, value) in raw {
        let blame =
            |error: Error| error.context(format!("Error while resolving value for '{key}'.")).at(value.origin());
        let is_unrendered = key.as_str().is_some_and(|key| unrendered.contains(&key));
        match if is_unrendered { value.clone() } else { templar.render(value).map_err(blame)? } {
            Value::Omit => {}
            value => drop(args.insert(templar.render(key)?, value)),
        }
    }
    Ok(args)
}

fn as_arguments(all: Value, origin: Option<ferrible_value::Origin>) -> Result<Map> {
    match all {
        Value::Map(args) => Ok(args),
        Value::Omit | Value::None => Ok(Map::new()),
        Value::Str(text) => ferrible_playbook::split_args(&text, false),
        other => {
            Err(Error::new(format!("Task args must resolve to a 'dict', not '{}'.", other.type_name())).at(origin))
        }
    }
}
