use std::fs;

use ferrible_sdk::command::Command;
use ferrible_sdk::prelude::*;
use ferrible_sdk::serde_json;

use crate::tool;

/// Install, update or remove Node.js packages with npm.
///
/// # Examples
///
/// ```yaml
/// - community.general.npm: {name: pm2, version: 5.4.2, global: true}
/// - community.general.npm: {path: /srv/shop, ci: true, production: true}
/// ```
#[derive(Args)]
#[args(supports_check_mode, required_if = [("state", "absent", ["name"])])]
struct Npm {
    /// The package. Without it, the task is about all that `package.json` lists.
    name: Option<String>,
    /// The version of that package.
    version: Option<String>,
    /// `latest` also updates what is out of date.
    #[arg(default = "present")]
    state: State,
    /// The project's folder, which is made if it is missing.
    path: Option<PathBuf>,
    /// Work on the global packages, not on a project's.
    #[arg(default = false)]
    global: bool,
    /// Run `npm ci`, which installs anew exactly what the lock file says.
    #[arg(default = false)]
    ci: bool,
    /// Leave out development dependencies.
    #[arg(default = false)]
    production: bool,
    /// Leave out optional dependencies.
    #[arg(default = false)]
    no_optional: bool,
    /// Make no links to packages' programs.
    #[arg(default = false)]
    no_bin_links: bool,
    /// Run none of the packages' scripts.
    #[arg(default = false)]
    ignore_scripts: bool,
    /// Pass `--unsafe-perm`.
    #[arg(default = false)]
    unsafe_perm: bool,
    /// Pass `--force`.
    #[arg(default = false)]
    force: bool,
    /// The registry's URL.
    registry: Option<String>,
    /// The npm to run.
    #[arg(type = "path")]
    executable: Option<String>,
}

#[derive(Choices, Clone, Copy, PartialEq)]
enum State {
    Present,
    Absent,
    Latest,
}

pub fn definition() -> Definition {
    Definition::new("npm", run).collection("community.general")
}

fn run(module: &Module, args: Npm) -> Outcome {
    let folder = args.path.as_deref().filter(|_| !args.global);
    match folder {
        None if !args.global => bail!("path must be specified when not using global"),
        Some(folder) if !folder.exists() && (module.check_mode() || args.state == State::Absent) => {
            return module.exit_json().changed(args.state != State::Absent);
        }
        Some(folder) => {
            fs::create_dir_all(folder).with_context(|| format!("cannot use the folder {}", folder.display()))?
        }
        None => {}
    }
    let program = tool::program(args.executable.as_deref(), "npm")?;
    let npm = |verb: &str| {
        folder
            .into_iter()
            .fold(Command::new(&program).arg(verb), Command::cwd)
            .flag("--global", args.global)
            .flag("--production", args.production && matches!(verb, "install" | "update" | "ci" | "list"))
            .flag("--no-optional", args.no_optional)
            .flag("--no-bin-links", args.no_bin_links)
            .flag("--ignore-scripts", args.ignore_scripts)
            .flag("--unsafe-perm", args.unsafe_perm)
            .flag("--force", args.force)
            .option("--registry", args.registry.as_ref())
    };
    let name = args.name.as_deref();
    let version = args.version.as_deref().filter(|_| args.state != State::Absent);
    let spec = name.map(|name| version.map_or_else(|| name.to_owned(), |version| format!("{name}@{version}")));

    let mut verbs = Vec::new();
    if args.ci {
        verbs.push("ci");
    } else {
        let listed = ask(&npm("list").args(["--depth=0", "--json"]))?;
        let is_sound = |package: &Value| package.get("version").is_some() && package.get("invalid").is_none();
        let complete = match name {
            Some(name) => {
                let package = &listed["dependencies"][name];
                is_sound(package) && version.is_none_or(|version| package["version"] == version)
            }
            None => {
                let is_optional = |package: &Value| package.as_object().is_some_and(Map::is_empty);
                listed["dependencies"].as_object().into_iter().flatten().all(|(_, it)| is_sound(it) || is_optional(it))
            }
        };
        match args.state {
            State::Absent => verbs.extend(complete.then_some("uninstall")),
            _ => verbs.extend((!complete).then_some("install")),
        }
        let is_outdated = || {
            Ok::<_, Error>(
                ask(&npm("outdated").args(["--json", "--"]).args(name))?.as_object().is_some_and(|it| !it.is_empty()),
            )
        };
        if args.state == State::Latest && version.is_none() && is_outdated()? {
            verbs.push("update");
        }
    }
    for verb in verbs.iter().filter(|_| !module.check_mode()) {
        npm(verb).arg("--").args(spec.iter().filter(|_| !args.ci)).check()?;
    }
    module.exit_json().changed(!verbs.is_empty())
}

/// npm's exit code only says whether it has anything to report.
fn ask(npm: &Command) -> Result<Value> {
    let output = npm.run()?;
    if output.stdout.trim().is_empty() {
        return Ok(Value::Null);
    }
    serde_json::from_str(&output.stdout)
        .map_err(|error| output.error(format!("Failed to parse NPM output with error {error}")))
}
