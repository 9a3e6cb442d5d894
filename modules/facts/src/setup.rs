use std::cell::LazyCell;
use std::time::Duration;

use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::fnmatch;

use crate::python::{self, Interpreter};
use crate::subsets;

/// Gather facts about a host.
///
/// Facts are read from `/proc`, `/sys`, `/etc` and the kernel's routing socket. Python is never started: its facts
/// are read from the interpreter's file, and are absent on a host that has none.
///
/// # Examples
/// ```yaml
/// - setup: {gather_subset: ["!all", network], filter: "ansible_default_ipv*"}
/// ```
///
/// # Returns
/// - `ansible_facts` (dict): The facts.
#[derive(Args)]
#[args(supports_check_mode)]
struct Setup {
    /// The groups of facts to gather, such as `all`, `min`, `hardware`, `network` or `virtual`. `!` before a name
    /// leaves that group out. `min` is gathered unless `!min` is given.
    #[arg(default = ["all"])]
    gather_subset: Vec<String>,
    /// The seconds to wait for a mounted file system to answer.
    #[arg(default = 10)]
    gather_timeout: u64,
    /// Return only the facts whose name matches one of these globs.
    #[arg(default = [])]
    filter: Vec<String>,
    /// The folder of `*.fact` files, which become `ansible_local`. Each holds JSON or INI, or is a program that prints it.
    #[arg(default = "/etc/ansible/facts.d")]
    fact_path: PathBuf,
    /// The host's `ansible_python_interpreter`, passed on by the controller.
    #[arg(rename = "_python_interpreter", hidden)]
    python_interpreter: Option<String>,
}

/// What the collectors of facts may need.
pub struct Gathering<'a> {
    pub module: &'a Module,
    pub timeout: Duration,
    pub fact_path: &'a std::path::Path,
    pub python: LazyCell<Option<Interpreter>, &'a dyn Fn() -> Option<Interpreter>>,
}

fn passes(filter: &[String], name: &str) -> bool {
    let mut patterns = filter.iter().filter(|pattern| !pattern.is_empty()).peekable();
    let short_name = name.strip_prefix("ansible_").unwrap_or(name);
    patterns.peek().is_none()
        || patterns.any(|pattern| fnmatch::matches(name, pattern) || fnmatch::matches(short_name, pattern))
}

fn run(module: &Module, args: Setup) -> Outcome {
    let find_python = || Interpreter::find(args.python_interpreter.as_deref());
    let timeout = Duration::from_secs(args.gather_timeout);
    let gathering = Gathering { module, timeout, fact_path: &args.fact_path, python: LazyCell::new(&find_python) };
    let mut facts = Map::new();
    for subset in subsets::select(&args.gather_subset)? {
        let Value::Object(collected) = (subset.collect)(&gathering) else { continue };
        facts.extend(
            collected
                .into_iter()
                .map(|(name, value)| (format!("{}_{}", subset.prefix(), name.replace('-', "_")), value)),
        );
    }
    facts.extend(python::discovered(&gathering).map(|path| ("discovered_interpreter_python".to_owned(), path.into())));
    facts.insert("gather_subset".to_owned(), json!(args.gather_subset));
    facts.insert("module_setup".to_owned(), json!(true));
    facts.retain(|name, _| passes(&args.filter, name));
    module.exit_json().with(Map::from_iter([("ansible_facts".to_owned(), facts.into())]))
}

pub fn definition() -> Definition {
    Definition::new("setup", run)
}
