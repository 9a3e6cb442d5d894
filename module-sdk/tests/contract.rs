//! What a module author can count on.

use std::collections::BTreeMap;

use ferrible_sdk::prelude::*;
use ferrible_sdk::{Opt, Spec, Type, test};

#[derive(Choices, Debug, PartialEq)]
enum State {
    /// There.
    Present,
    NotThere,
}

#[derive(Args)]
struct Login {
    user: String,
    #[arg(no_log, aliases = ["pw"])]
    password: Option<String>,
}

#[derive(Args)]
#[args(mutually_exclusive = [["size", "labels"]])]
struct Shared {
    size: Option<Bytes>,
    labels: Option<BTreeMap<String, u8>>,
}

/// Try things out.
///
/// A longer
/// description.
///
/// # Examples
///
/// ```yaml
/// # A comment
/// - trial:
/// ```
///
/// # Returns
///
/// - `state` (str, always): The state.
#[derive(Args)]
#[args(required_if = [("state", "not_there", ["type"])])]
struct Trial {
    /// The state.
    #[arg(default = "present")]
    state: State,
    r#type: Option<String>,
    #[arg(default = [80])]
    ports: Vec<u16>,
    #[arg(default = [])]
    logins: Vec<Login>,
    #[arg(flatten)]
    shared: Shared,
}

fn run(module: &Module, args: Trial) -> Outcome {
    let password = args.logins.first().and_then(|login| login.password.clone()).unwrap_or_default();
    match args.r#type.as_deref() {
        Some("panic") => panic!("with {password:?}"),
        Some("read") => drop(std::fs::read("/no/such/file").context("cannot read")?),
        Some("fail") => return module.fail_json("no").set("rc", 3).changed(true),
        Some("tmp") => return module.exit_json().set("folder", module.tmpdir()?),
        Some("unwritable") => return module.exit_json().set("odd", BTreeMap::from([((1, 2), 3)])).msg("fine"),
        _ => {}
    }
    module.warn(format!("saw {password}"));
    module.log(&format!("saw {password}"));
    let users: Vec<_> = args.logins.iter().map(|login| &login.user).collect();
    let fields =
        json!({"state": args.state, "ports": args.ports, "users": users, "size": args.shared.size.map(|size| size.0)});
    module.exit_json().with(fields).set("labels", args.shared.labels).fact("nested", [&password])
}

#[test]
fn arguments_arrive_typed() {
    let result = test(run, json!({"ports": "1,2", "logins": ["user=me"], "size": "1K"})).run();
    assert_eq!(
        json!([result["state"], result["ports"], result["users"], result["size"]]),
        json!(["present", [1, 2], ["me"], 1024])
    );
    assert_eq!(test(run, json!({"labels": "a=1"})).run()["labels"], json!({"a": 1}));
}

#[test]
fn bad_arguments_fail_before_the_module_runs() {
    for (args, message) in [
        (json!({"state": "x"}), "value of state must be one of: present, not_there, got: x"),
        (json!({"state": "not_there"}), "state is not_there but all of the following are missing: type"),
        (json!({"size": 1, "labels": {}}), "parameters are mutually exclusive: size|labels"),
        (json!({"ports": [70000]}), "argument 'ports': must be between 0 and 65535, got: 70000"),
        (json!({"logins": [{}]}), "missing required arguments: user found in logins"),
        (json!({"x": 1, "_ansible_module_name": "trial"}), "Unsupported parameters for (trial) module: x. Supported"),
    ] {
        let result = test(run, args).run();
        assert!(result.failed() && result.msg().starts_with(message), "{result:?}");
    }
}

#[test]
fn every_way_to_fail_gives_a_message() {
    let failing = |how: &str| test(run, json!({"type": how})).run();
    assert_eq!(failing("read").msg(), "cannot read: [Errno 2] No such file or directory");
    assert_eq!(failing("fail").value, json!({"msg": "no", "rc": 3, "changed": true, "failed": true}));
    assert!(failing("panic").msg().starts_with(&format!("the module panicked at {}:", file!())));
    assert!(failing("unwritable").failed());
}

#[test]
fn secrets_are_masked_everywhere() {
    let logins = json!([{"user": "me", "pw": "hunter\"2"}]);
    let result = test(run, json!({"logins": logins})).run();
    assert_eq!(result.fact("nested")[0], "VALUE_SPECIFIED_IN_NO_LOG_PARAMETER");
    assert_eq!((&result["warnings"][0], &result.log[0][..]), (&json!("saw ********"), "saw ********"));
    for args in [json!({"logins": logins, "type": "panic"}), json!({"logins": logins, "ports": "hunter\"2"})] {
        let result = test(run, args).run();
        assert!(result.failed() && !result.value.to_string().contains("hunter"), "{result:?}");
    }
}

#[test]
fn check_mode_skips_a_module_without_support() {
    let result = test(run, json!({"type": "panic"})).check_mode().run();
    assert!(result.skipped() && !result.failed());
}

#[test]
fn the_temporary_folder_is_removed() {
    let result = test(run, json!({"type": "tmp"})).run();
    assert!(!Path::new(result["folder"].as_str().unwrap()).exists());
}

#[test]
fn doc_comments_are_the_documentation() {
    let docs = Definition::new("trial", run).describe();
    assert_eq!(
        (&docs["short_description"], &docs["description"]),
        (&json!("Try things out"), &json!(["A longer description."]))
    );
    assert_eq!(docs["examples"], "# A comment\n- trial:");
    assert_eq!(docs["return"], json!({"state": {"description": "The state.", "returned": "always", "type": "str"}}));
    assert_eq!(docs["spec"]["options"]["state"]["description"], json!(["The state.", "`present`: There."]));
}

#[test]
fn the_builder_makes_the_same_spec_as_the_derive() {
    fn spec() -> Spec {
        Spec::new()
            .option(Opt::new("user", Type::Str).required())
            .option(Opt::new("password", Type::Str).no_log().aliases(&["pw"]))
    }
    assert_eq!(spec(), Login::spec());
    let definition =
        Definition::with_spec("greet", spec, |module| module.exit_json().msg(module.param::<String>("user")?));
    assert_eq!(definition.test(json!({"user": 7})).run().msg(), "7");
}
