//! Calls a module from its unit tests, through the same steps as a real call.

use std::ops::Index;

use crate::{Args, Definition, Map, Module, Outcome, Value};

/// Prepares a call of `run` with `args`, a JSON object.
///
/// ```
/// use ferrible_sdk::prelude::*;
///
/// #[derive(Args)]
/// struct Double {
///     number: i32,
/// }
///
/// fn run(module: &Module, args: Double) -> Outcome {
///     module.exit_json().set("double", args.number * 2)
/// }
///
/// let result = ferrible_sdk::test(run, json!({"number": "21"})).run();
/// assert_eq!(result["double"], 42);
/// ```
pub fn test<A: Args + 'static>(run: fn(&Module, A) -> Outcome, args: Value) -> TestCall {
    Definition::new("module", run).test(args)
}

impl Definition {
    /// [`test`], for any definition.
    ///
    /// # Panics
    /// If `args` is not an object.
    pub fn test(self, args: Value) -> TestCall {
        let Value::Object(args) = args else { panic!("a module's arguments must be a JSON object, not {args}") };
        TestCall { definition: self, args }
    }
}

/// A call that is ready to run, any number of times.
#[must_use = "call run() on it"]
pub struct TestCall {
    definition: Definition,
    args: Map,
}

impl TestCall {
    /// As under `--check`.
    pub fn check_mode(self) -> Self {
        self.switch_on("_ansible_check_mode")
    }

    /// As under `--diff`.
    pub fn diff_mode(self) -> Self {
        self.switch_on("_ansible_diff")
    }

    fn switch_on(mut self, setting: &str) -> Self {
        self.args.insert(setting.to_owned(), true.into());
        self
    }

    pub fn run(&self) -> TestResult {
        let mut args = self.args.clone();
        let mut module = Module::new(self.definition.name, &mut args);
        module.notes().captured_log = Some(Vec::new());
        let value = self.definition.run_in(&mut module, args).into();
        let log = module.notes().captured_log.take().unwrap_or_default();
        TestResult { value, log }
    }
}

/// A result. Index it by a field's name; a missing field is null.
#[derive(Debug, Clone)]
pub struct TestResult {
    pub value: Value,
    /// What the module sent to the system log.
    pub log: Vec<String>,
}

impl TestResult {
    pub fn changed(&self) -> bool {
        self["changed"] == true
    }

    pub fn failed(&self) -> bool {
        self["failed"] == true
    }

    pub fn skipped(&self) -> bool {
        self["skipped"] == true
    }

    pub fn msg(&self) -> &str {
        self["msg"].as_str().unwrap_or_default()
    }

    pub fn fact(&self, name: &str) -> &Value {
        &self["ansible_facts"][name]
    }
}

impl Index<&str> for TestResult {
    type Output = Value;

    fn index(&self, key: &str) -> &Value {
        &self.value[key]
    }
}
