use ferrible_sdk::prelude::*;

use crate::tool::tool;

/// Look up entries in one of the system's databases, as the fact `getent_DATABASE`.
///
/// # Examples
/// ```yaml
/// - getent: {database: passwd, key: root}
/// ```
///
/// # Returns
/// - `ansible_facts` (dict): Each entry's first field, mapped to its other fields; to a list of those, if it repeats.
#[derive(Args)]
#[args(supports_check_mode)]
struct Getent {
    /// The database, such as `passwd`, `group` or `hosts`.
    database: String,
    /// The entry to look up. By default, all of them.
    #[arg(no_log = false)]
    key: Option<String>,
    /// Ask only this name service, such as `files`.
    service: Option<String>,
    /// What separates fields. By default a colon for the account databases, and space for the rest.
    split: Option<String>,
    /// Fail if there is no such entry.
    #[arg(default = true)]
    fail_key: bool,
}

fn parse(text: &str, separator: Option<&str>) -> Map {
    let mut entries = Map::new();
    for line in text.lines() {
        let fields: Vec<_> =
            separator.map_or_else(|| line.split_whitespace().collect(), |separator| line.split(separator).collect());
        let Some((&key, rest)) = fields.split_first() else { continue };
        match entries.get_mut(key) {
            Some(Value::Array(repeats)) if repeats.first().is_some_and(Value::is_array) => repeats.push(json!(rest)),
            Some(first) => *first = json!([first, rest]),
            None => drop(entries.insert(key.to_owned(), json!(rest))),
        }
    }
    entries
}

fn run(module: &Module, args: Getent) -> Outcome {
    const MISSING: &str = "One or more supplied key could not be found in the database.";
    if args.split.as_deref() == Some("") {
        bail!("Invalid split value. The value must be a non-empty string");
    }
    let output = tool("getent")?.option("-s", args.service).args(["--", &args.database]).args(&args.key).run()?;
    let has_colons = matches!(args.database.as_str(), "passwd" | "shadow" | "group" | "gshadow");
    let fact = format!("getent_{}", args.database);
    match output.rc {
        0 => module.exit_json().fact(&fact, parse(&output.stdout, args.split.as_deref().or(has_colons.then_some(":")))),
        1 => module.fail_json("Missing arguments, or database unknown."),
        2 if args.fail_key => module.fail_json(MISSING),
        2 => module.exit_json().msg(MISSING).fact(&fact, json!({args.key.unwrap_or_default(): null})),
        3 => module.fail_json("Enumeration not supported on this database."),
        _ => Err(output.error("Unexpected failure!")),
    }
}

pub fn definition() -> Definition {
    Definition::new("getent", run)
}
