use ferrible_sdk::prelude::*;
use ferrible_sdk::{Opt, Spec, Type};

use crate::{apk, apt, dnf};

/// What a call inherits from this one.
const SETTINGS: [&str; 6] = ["check_mode", "diff", "no_log", "verbosity", "tmpdir", "keep_remote_files"];

/// Manage packages with whichever of apt, dnf and apk the host has.
///
/// The choice is made on the host, in the same call. Any other option goes to the module that is chosen, whose result
/// this one returns.
///
/// # Examples
///
/// ```yaml
/// - package: {name: [curl, rsync], state: present}
/// ```
#[derive(Args)]
#[args(supports_check_mode)]
#[allow(dead_code, reason = "the chosen module reads the options")]
struct Package {
    /// Packages, as the host's package manager names them.
    name: Option<Value>,
    /// `present`, `absent`, or another state that the manager has, such as `latest`.
    state: Option<Value>,
    /// The module to use, or `auto`.
    #[arg(default = "auto", rename = "use")]
    manager: String,
    /// For each manager, the play's `module_defaults`.
    #[arg(hidden, rename = "_module_defaults")]
    defaults: Option<Map>,
}

pub fn definition() -> Definition {
    Definition::with_spec("package", spec, run).docs(Package::DOCS)
}

fn managers() -> [Definition; 4] {
    [apt::definition(), dnf::definition(), dnf::definition_5(), apk::definition()]
}

/// Lets through whatever some manager takes. The one that is chosen does the checking.
fn spec() -> Spec {
    let mut spec = Package::spec();
    for option in managers().iter().flat_map(|manager| manager.spec().options) {
        for name in option.aliases.iter().chain([&option.name]) {
            if !spec.options.iter().any(|known| known.name == *name) {
                spec.options.push(Opt { hidden: true, ..Opt::new(name, Type::Raw) });
            }
        }
    }
    spec
}

fn run(module: &Module) -> Outcome {
    let asked: String = module.param("use")?;
    let name = match asked.as_str() {
        "auto" => ferrible_modules_facts::package_manager(),
        name => name.rsplit('.').next().unwrap_or(name),
    };
    let Some(manager) = managers().into_iter().find(|manager| manager.name == name || manager.aliases.contains(&name))
    else {
        if name == "unknown" {
            bail!("Could not detect a package manager. Try using the \"use\" option.");
        }
        bail!("Could not find a matching action for the \"{name}\" package manager.");
    };
    let mut given = module.params().clone();
    let mut args =
        given.remove("_module_defaults").and_then(|all| all[manager.name].as_object().cloned()).unwrap_or_default();
    args.extend(given.into_iter().filter(|(option, _)| option != "use" && module.supplied(option)));
    args.extend(SETTINGS.map(|setting| (format!("_ansible_{setting}"), module.setting(setting).clone())));
    Ok(manager.run(args).into())
}
