//! A module with its name, spec and documentation, and the steps of one call.

use std::sync::OnceLock;

use ferrible_argspec::{Spec, validate};

use crate::{Args, Fields, Map, Module, Outcome, Value, docs, panics};

/// A module that can be called.
pub struct Definition {
    pub name: &'static str,
    pub collection: &'static str,
    pub aliases: &'static [&'static str],
    docs: &'static str,
    spec: fn() -> Spec,
    built_spec: OnceLock<Spec>,
    body: Box<dyn Fn(&Module) -> Outcome + Send + Sync>,
}

impl Definition {
    /// A module whose arguments are a struct that derives [`Args`].
    pub fn new<A: Args + 'static>(name: &'static str, run: fn(&Module, A) -> Outcome) -> Self {
        Self::assemble(name, A::spec, Box::new(move |module| run(module, A::from_params(module.params())?)))
            .docs(A::DOCS)
    }

    /// A module whose spec is built by hand, and which reads [`Module::params`].
    pub fn with_spec(name: &'static str, spec: fn() -> Spec, run: fn(&Module) -> Outcome) -> Self {
        Self::assemble(name, spec, Box::new(run))
    }

    fn assemble(name: &'static str, spec: fn() -> Spec, body: Box<dyn Fn(&Module) -> Outcome + Send + Sync>) -> Self {
        Self { name, collection: "ansible.builtin", aliases: &[], docs: "", spec, built_spec: OnceLock::new(), body }
    }

    #[must_use]
    pub fn collection(self, collection: &'static str) -> Self {
        Self { collection, ..self }
    }

    /// Other names for the module.
    #[must_use]
    pub fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    /// The documentation, in the form of a doc comment, where it isn't that of the arguments' struct.
    #[must_use]
    pub fn docs(self, docs: &'static str) -> Self {
        Self { docs, ..self }
    }

    pub fn spec(&self) -> Spec {
        (self.spec)()
    }

    /// The spec, built once. A process that forks for each call asks for it first, so that no child has to build it.
    pub fn shared_spec(&self) -> &Spec {
        self.built_spec.get_or_init(self.spec)
    }

    /// The module's `name`, `collection`, `aliases` and `spec`, and the parts of its documentation.
    pub fn describe(&self) -> Value {
        let mut description = Map::new();
        description.insert("name".to_owned(), self.name.into());
        description.insert("collection".to_owned(), self.collection.into());
        description.insert("aliases".to_owned(), self.aliases.into());
        description.insert("spec".to_owned(), self.spec().to_json());
        docs::describe(self.docs, &mut description);
        description.into()
    }

    /// Calls the module with a task's arguments and `_ansible_*` settings.
    ///
    /// Whatever happens, this gives a result, with the secrets masked and the temporary folder removed.
    pub fn run(&self, mut args: Map) -> Map {
        let mut module = Module::new(self.name, &mut args);
        self.run_in(&mut module, args)
    }

    pub(crate) fn run_in(&self, module: &mut Module, args: Map) -> Map {
        let outcome = panics::catch("the module", || self.validate_and_run(module, args));
        module.conclude(outcome)
    }

    fn validate_and_run(&self, module: &mut Module, args: Map) -> Outcome {
        let spec = self.shared_spec();
        match validate(spec, args) {
            Ok(validated) => module.accept(validated),
            Err(errors) => {
                let message = errors.for_module(module.name());
                module.accept(*errors.partial);
                return module.fail_json(message);
            }
        }
        if module.check_mode() && !spec.supports_check_mode {
            return module
                .exit_json()
                .skipped()
                .msg(format!("remote module ({}) does not support check mode", module.name()));
        }
        (self.body)(module)
    }
}
