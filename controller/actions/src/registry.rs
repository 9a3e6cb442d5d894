//! The built-in actions, and the choice of what runs a task.

use std::sync::LazyLock;

use ferrible_playbook::model::Provider;
use ferrible_sdk::{Args, Definition, Report, Spec};
use ferrible_value::{Error, Result};

use crate::{Context, Step, builtin, user_module};

pub struct Builtin {
    pub name: &'static str,
    pub collection: &'static str,
    pub reach: Reach,
    /// It runs for the first host alone, as `pause` does.
    pub first_host_only: bool,
    /// The arguments that the action evaluates itself.
    pub unrendered: &'static [&'static str],
    supports_async: bool,
    /// `None` when a module of the same name declares the options.
    options: Option<Options>,
    run: fn(&Context) -> Result<Step>,
}

/// A spec and its documentation.
type Options = (fn() -> Spec, &'static str);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// It never connects.
    Controller,
    Host,
}

impl Builtin {
    /// An action that prepares the call of the module with the same name.
    pub(crate) fn new(name: &'static str, run: fn(&Context) -> Result<Step>) -> Builtin {
        let collection = "ansible.builtin";
        Builtin {
            name,
            collection,
            reach: Reach::Host,
            first_host_only: false,
            unrendered: &[],
            supports_async: false,
            options: None,
            run,
        }
    }

    /// An action with options and documentation of its own.
    pub(crate) fn with_options<A: Args>(
        name: &'static str,
        reach: Reach,
        run: fn(&Context) -> Result<Step>,
    ) -> Builtin {
        Builtin { reach, options: Some((A::spec, A::DOCS)), ..Builtin::new(name, run) }
    }

    pub(crate) fn unrendered(self, unrendered: &'static [&'static str]) -> Builtin {
        Builtin { unrendered, ..self }
    }

    pub(crate) fn first_host_only(self) -> Builtin {
        Builtin { first_host_only: true, ..self }
    }

    /// For an action whose whole work is one `Step::Call`.
    pub(crate) fn supports_async(self) -> Builtin {
        Builtin { supports_async: true, ..self }
    }

    /// As the SDK describes a module, for an action that has no module to do so.
    pub fn describe(&self) -> Option<serde_json::Value> {
        let (spec, docs) = self.options?;
        Some(
            Definition::with_spec(self.name, spec, |_| Ok(Report::new()))
                .collection(self.collection)
                .docs(docs)
                .describe(),
        )
    }
}

static ALL: LazyLock<Vec<Builtin>> = LazyLock::new(builtin::all);

pub fn all() -> &'static [Builtin] {
    &ALL
}

pub fn find(name: &str) -> Option<&'static Builtin> {
    ALL.iter().find(|action| action.name == name)
}

pub fn run(context: &Context) -> Result<Step> {
    let written = &context.action.written;
    let is_async = context.modes.async_limit.is_some();
    match &context.action.provider {
        Provider::Builtin(name) => match find(name) {
            Some(action) if is_async && !action.supports_async => {
                Ok(Step::failed(format!("This action ({written}) does not support async.")))
            }
            Some(action) => (action.run)(context),
            None => context.call(name, context.args.clone()).map(Step::Call),
        },
        Provider::Files { action_plugin: Some(_), .. } => crate::python_action::run(context),
        Provider::Files { module: Some(path), .. } => user_module::run(context, path),
        Provider::Files { .. } | Provider::Templated => {
            Err(Error::new(format!("couldn't resolve module/action '{written}'.")))
        }
    }
}
