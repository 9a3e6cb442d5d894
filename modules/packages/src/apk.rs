use std::fs;

use ferrible_sdk::command::{Command, Output};
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::repr;

use crate::tool;

/// Install, upgrade and remove Alpine packages.
///
/// # Examples
///
/// ```yaml
/// - community.general.apk: {name: [nginx, curl], update_cache: true}
/// ```
///
/// # Returns
///
/// - `packages` (list): The packages that were installed, upgraded or removed, dependencies included.
#[derive(Args)]
#[args(supports_check_mode, required_one_of = [["name", "update_cache", "upgrade"]], mutually_exclusive = [["name", "upgrade"]])]
struct Apk {
    /// Packages, with or without a version constraint.
    name: Option<Vec<String>>,
    /// `installed` and `removed` are other words for `present` and `absent`. `latest` also upgrades.
    #[arg(default = "present")]
    state: State,
    /// Refresh the indexes first.
    #[arg(default = false)]
    update_cache: bool,
    /// Upgrade every package.
    #[arg(default = false)]
    upgrade: bool,
    /// With `upgrade`, replace packages whose installed version is no longer offered, even by older ones.
    #[arg(default = false)]
    available: bool,
    /// Repositories to use in place of the system's.
    repository: Option<Vec<String>>,
    /// Neither read nor keep a cache.
    #[arg(default = false)]
    no_cache: bool,
    /// The file that lists the packages that were asked for by name.
    #[arg(default = "/etc/apk/world")]
    world: String,
}

#[derive(Choices, Clone, Copy, PartialEq)]
enum State {
    Present,
    Absent,
    Latest,
    Installed,
    Removed,
}

pub fn definition() -> Definition {
    Definition::new("apk", run).collection("community.general")
}

fn run(module: &Module, args: Apk) -> Outcome {
    let names: Vec<&str> = args.name.iter().flatten().map(|name| name.trim()).collect();
    if names.iter().any(|name| name.is_empty() || name.starts_with('-')) {
        bail!("Package name(s) cannot be empty or whitespace-only, or start with a dash");
    }
    let change = |words: &[&str], failure: String| {
        let output = apk(&args)?.flag("--simulate", module.check_mode()).args(words).run()?;
        if output.success() {
            return Ok(output);
        }
        Err(Error::new(failure)
            .set("packages", packages(&output))
            .set("stdout", output.stdout)
            .set("stderr", output.stderr))
    };
    if args.update_cache {
        let output = change(&["update"], "could not update package db".into())?;
        if names.is_empty() && !args.upgrade {
            return Ok(tool::with_output(Report::new().changed(true).msg("updated repository indexes"), output));
        }
    }
    if args.upgrade {
        let words: &[_] = if args.available { &["upgrade", "--available"] } else { &["upgrade"] };
        let output = change(words, "failed to upgrade packages".into())?;
        let changed = !packages(&output).is_empty();
        return Ok(report(output, changed, if changed { "upgraded packages" } else { "packages already upgraded" }));
    }

    let is_installed = |name: &str| Ok::<_, Error>(apk(&args)?.args(["info", "--installed", name]).run()?.success());
    let removing = matches!(args.state, State::Absent | State::Removed);
    let world = if removing { String::new() } else { fs::read_to_string(&args.world).context(&args.world)? };
    let (mut open, mut is_new) = (Vec::new(), false);
    for name in names {
        let asked_for = |entry: &str| {
            entry.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(['@', '<', '>', '=', '~']))
        };
        let pending = if removing {
            is_installed(name)?
        } else {
            !(world.split_whitespace().any(asked_for) && is_installed(name)?)
        };
        is_new |= pending;
        open.extend((pending || args.state == State::Latest).then_some(name));
    }
    let unchanged = if removing { "package(s) already removed" } else { "package(s) already installed" };
    if open.is_empty() {
        return module.exit_json().msg(unchanged);
    }
    let (verb, aim, done): (&[_], _, _) = match args.state {
        _ if removing => (&["del", "--purge"], "remove", "removed"),
        State::Latest => (&["add", "--upgrade"], "install", "installed"),
        _ => (&["add"], "install", "installed"),
    };
    let listed = repr::value(&json!(open));
    let output = change(&[verb, &open].concat(), format!("failed to {aim} {listed}"))?;
    // apk keeps a package that another one needs, and still succeeds.
    for name in open.iter().filter(|_| removing && !module.check_mode()) {
        if is_installed(name)? {
            return Err(output.error(format!("failed to remove {listed} package(s)")));
        }
    }
    let changed = is_new || !packages(&output).is_empty();
    Ok(report(output, changed, &if changed { format!("{done} {listed} package(s)") } else { unchanged.into() }))
}

fn apk(args: &Apk) -> Result<Command<'static>> {
    let repositories = args.repository.as_deref().unwrap_or_default();
    let apk = tool::command("apk")?.flag("--no-cache", args.no_cache);
    let apk = apk.args(repositories.iter().flat_map(|repository| ["--repository", repository]));
    Ok(apk.option("--repositories-file", repositories.first().map(|_| "/dev/null")))
}

fn report(output: Output, changed: bool, message: &str) -> Report {
    tool::with_output(Report::new().changed(changed).msg(message).set("packages", packages(&output)), output)
}

/// From lines such as `(1/2) Installing curl (8.5.0-r0)`.
fn packages(output: &Output) -> Vec<&str> {
    let steps = output.stdout.lines().filter_map(|line| line.strip_prefix('(')?.split_once(") "));
    steps.filter_map(|(_, step)| step.split(' ').nth(1)).collect()
}

/// `name-version-release`.
pub fn split_version(package: &str) -> Option<[&str; 3]> {
    let (rest, release) = package.rsplit_once('-')?;
    let (name, version) = rest.rsplit_once('-')?;
    Some([name, version, release])
}
