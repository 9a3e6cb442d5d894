mod available;
mod deb;
pub mod lists;
mod plan;
mod policy_rc;
mod tool;

use ferrible_sdk::prelude::*;

pub use self::available::origins;
use self::plan::Plan;
use self::tool::Tools;
pub use self::tool::command;
use crate::debian::status::Database;

/// Install, upgrade and remove Debian packages.
///
/// What is installed is read from dpkg's database, so a task with nothing to do starts no process. Changes are made
/// by `apt-get` and `dpkg`.
///
/// # Examples
///
/// ```yaml
/// - apt: {name: [nginx, "curl>=7.88"], update_cache: true, cache_valid_time: 3600}
/// - apt: {upgrade: dist, autoremove: true}
/// ```
///
/// # Returns
///
/// - `cache_updated` (bool): Whether the package lists changed.
/// - `cache_update_time` (int): When they last did, in seconds since the epoch.
/// - `stdout` (str): What apt-get printed, if it ran.
/// - `stderr` (str): Its errors and warnings.
#[derive(Args)]
#[args(supports_check_mode, mutually_exclusive = [["deb", "package", "upgrade"]])]
pub struct Apt {
    /// Packages, as `name`, `name:architecture`, `name=version` or `name>=version`. Names, and versions after `=`,
    /// may hold wildcards.
    #[arg(aliases = ["name", "pkg"])]
    package: Option<Vec<String>>,
    /// `latest` also upgrades, `build-dep` installs what the packages need to be built, and `fixed` repairs broken
    /// dependencies on the way.
    #[arg(default = "present")]
    state: State,
    /// The path or URL of a package file to install, or several paths with commas between them.
    #[arg(type = "path")]
    deb: Option<String>,
    /// Upgrade every package: `yes` and `safe` remove none, while `full` and `dist` may.
    #[arg(default = "no")]
    upgrade: Upgrade,
    /// Refresh the package lists first.
    #[arg(aliases = ["update-cache"])]
    update_cache: Option<bool>,
    /// Refresh the lists only if they are older than this many seconds. Implies `update_cache`.
    #[arg(default = 0)]
    cache_valid_time: i64,
    /// How many times to try to refresh the lists.
    #[arg(default = 5)]
    update_cache_retries: u32,
    /// The longest pause between those tries, in seconds.
    #[arg(default = 12)]
    update_cache_retry_max_delay: u64,
    /// Remove configuration files along with packages.
    #[arg(default = false)]
    purge: bool,
    /// Remove dependencies that nothing needs any more.
    #[arg(default = false)]
    autoremove: bool,
    /// Delete downloaded package files that are no longer offered.
    #[arg(default = false)]
    autoclean: bool,
    /// Delete all downloaded package files, before anything else.
    #[arg(default = false)]
    clean: bool,
    /// Prefer packages of this release.
    #[arg(aliases = ["default-release"])]
    default_release: Option<String>,
    /// Whether recommended packages are installed too. By default apt's own configuration decides.
    #[arg(aliases = ["install-recommends"])]
    install_recommends: Option<bool>,
    /// Leave out packages that are not installed yet.
    #[arg(default = false)]
    only_upgrade: bool,
    /// Fail rather than remove a package in order to install or upgrade another.
    #[arg(default = false)]
    fail_on_autoremove: bool,
    /// Accept packages whose signatures can't be checked.
    #[arg(default = false, aliases = ["allow-unauthenticated"])]
    allow_unauthenticated: bool,
    /// Let an older version replace a newer one.
    #[arg(default = false, aliases = ["allow-downgrade", "allow_downgrades", "allow-downgrades"])]
    allow_downgrade: bool,
    /// Change packages even if they are on hold.
    #[arg(default = false)]
    allow_change_held_packages: bool,
    /// Turn off apt's safety checks (`--force-yes`), signatures included. This can break a system.
    #[arg(default = false)]
    force: bool,
    /// Upgrade with apt-get even where aptitude is installed.
    #[arg(default = false)]
    force_apt_get: bool,
    /// Options for dpkg, without their dashes and with commas between them.
    #[arg(default = "force-confdef,force-confold")]
    dpkg_options: String,
    /// Have `/usr/sbin/policy-rc.d` exit with this code meanwhile; 101 keeps services from being started.
    policy_rc_d: Option<i64>,
    /// How many seconds to wait while another program holds apt's or dpkg's lock.
    #[arg(default = 60)]
    lock_timeout: u64,
    /// Has no effect, since the module needs no Python library.
    #[arg(default = true, rename = "auto_install_module_deps")]
    _auto_install_module_deps: bool,
}

#[derive(Choices, Clone, Copy, PartialEq)]
enum State {
    Absent,
    #[choice(rename = "build-dep")]
    BuildDep,
    Fixed,
    Latest,
    Present,
}

#[derive(Choices, Clone, Copy, PartialEq)]
enum Upgrade {
    Dist,
    Full,
    No,
    Safe,
    Yes,
}

pub fn definition() -> Definition {
    Definition::new("apt", run)
}

fn run(module: &Module, args: Apt) -> Outcome {
    let names: Vec<&str> = args.package.iter().flatten().map(|name| name.trim()).collect();
    let everything = args.state == State::Latest && names.contains(&"*");
    if everything && names.len() > 1 {
        bail!("unable to install additional packages when upgrading all installed packages");
    }
    if args.deb.is_some() && args.state != State::Present {
        bail!("deb only supports state=present");
    }
    let requests = names.iter().map(|name| plan::Request::parse(name)).collect::<Result<Vec<_>>>()?;
    let files = args.deb.as_deref().map(|deb| deb::files(module, deb)).transpose()?;
    let upgrade = if everything { Upgrade::Yes } else { args.upgrade };
    let idle = names.is_empty() && upgrade == Upgrade::No && files.is_none();

    let tools = Tools::new(module, &args);
    if args.clean {
        let cleaned = tools.clean()?;
        if idle {
            return Ok(cleaned);
        }
    }
    let refresh = args.update_cache == Some(true) || args.cache_valid_time != 0;
    let updated = refresh && refresh_stale_lists(module, &args)?;
    let lists = || json!({"cache_updated": updated, "cache_update_time": lists::changed_at()});

    if refresh && idle && !args.autoremove && !args.autoclean {
        return Ok(Report::new().changed(updated).with(lists()));
    }
    if upgrade != Upgrade::No {
        return tools.upgrade(upgrade);
    }
    if let Some(files) = files {
        return deb::install(&tools, &args, &files);
    }
    if idle && (args.autoclean || args.autoremove) {
        return tools.tidy();
    }
    let database = Database::read()?;
    let status = database.status();
    if args.state == State::Absent {
        return tools.remove(&plan::removals(&status, &args, requests)?);
    }
    let Plan { install, mark_manual } = plan::installs(&status, &args, requests)?;
    let report = install.and_then(|install| tools.install(&install)).map_err(|error| error.with(lists()))?;
    tools.mark("manual", &mark_manual)?;
    Ok(report.with(lists()))
}

/// Returns whether the lists changed.
fn refresh_stale_lists(module: &Module, args: &Apt) -> Result<bool> {
    if args.cache_valid_time > 0 && lists::age() <= args.cache_valid_time.unsigned_abs() {
        return Ok(false);
    }
    if module.check_mode() {
        return Ok(true);
    }
    let before = lists::changed_at();
    let patience = lists::Patience {
        tries: args.update_cache_retries,
        longest_pause: args.update_cache_retry_max_delay,
        lock_timeout: args.lock_timeout,
    };
    lists::update(module, &patience)?;
    Ok(lists::changed_at() != before)
}
