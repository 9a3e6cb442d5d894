mod list;
mod plan;
mod tool;

use ferrible_sdk::prelude::*;

use self::tool::Tool;
use crate::rpm;

/// Install, upgrade and remove RPM packages with dnf 4 or 5.
///
/// The module runs the `dnf` command, and does not start it for packages that rpm shows to be as wanted.
///
/// # Examples
///
/// ```yaml
/// - dnf: {name: [nginx, "curl >= 7.76", "@Development Tools"]}
/// - dnf: {name: "*", state: latest, security: true}
/// ```
///
/// # Returns
///
/// - `results` (list): A line for each package installed or removed; with `list`, a dictionary for each item.
/// - `failures` (list): The packages that could not be found, on failure.
/// - `rc` (int): 0, or 1 on failure.
#[derive(Args)]
#[args(supports_check_mode, mutually_exclusive = [["name", "list"], ["best", "nobest"]])]
struct Dnf {
    /// Names with or without a version (`name-1.0`, `name >= 1.0`), `@groups`, capabilities, or the paths or URLs of
    /// package files. With `state: latest`, `*` is everything installed.
    #[arg(default = [], aliases = ["pkg"])]
    name: Vec<String>,
    /// `present` (or `installed`) unless `autoremove` is set, when it is `absent` (or `removed`).
    state: Option<State>,
    /// Change nothing, and list `installed`, `available`, `updates`, `repos`, or the packages that match a name.
    list: Option<String>,
    /// Remove dependencies that nothing needs any more.
    #[arg(default = false)]
    autoremove: bool,
    /// With `latest`, leave out packages that are not installed yet.
    #[arg(default = false)]
    update_only: bool,
    /// With `latest`, take only security updates.
    #[arg(default = false)]
    security: bool,
    /// With `latest`, take only bug fixes.
    #[arg(default = false)]
    bugfix: bool,
    /// Let an older version, asked for by number, replace a newer one.
    #[arg(default = false)]
    allow_downgrade: bool,
    /// Remove packages that are in the way.
    #[arg(default = false)]
    allowerasing: bool,
    /// Fail rather than settle for less than the newest version. By default dnf's configuration decides.
    best: Option<bool>,
    /// The opposite of `best`.
    nobest: Option<bool>,
    /// Leave out packages that are missing or can't be installed.
    #[arg(default = false)]
    skip_broken: bool,
    /// Install recommended packages too.
    #[arg(default = true)]
    install_weak_deps: bool,
    /// Packages to keep out of the transaction.
    #[arg(default = [])]
    exclude: Vec<String>,
    /// Ignore the exclusions configured in `main`, in one repository, or in `all`.
    disable_excludes: Option<String>,
    /// Repositories to use this time.
    #[arg(default = [])]
    enablerepo: Vec<String>,
    /// Repositories not to use this time.
    #[arg(default = [])]
    disablerepo: Vec<String>,
    /// Plugins to use this time.
    #[arg(default = [])]
    enable_plugin: Vec<String>,
    /// Plugins not to use this time.
    #[arg(default = [])]
    disable_plugin: Vec<String>,
    /// Refresh the repositories' metadata first.
    #[arg(default = false, aliases = ["expire-cache"])]
    update_cache: bool,
    /// Use only the metadata that is cached.
    #[arg(default = false)]
    cacheonly: bool,
    /// Download the packages without installing them.
    #[arg(default = false)]
    download_only: bool,
    /// Where `download_only` puts them.
    download_dir: Option<String>,
    /// Accept packages without a trusted signature.
    #[arg(default = false)]
    disable_gpg_check: bool,
    /// Check the repositories' TLS certificates.
    #[arg(default = true)]
    sslverify: bool,
    /// Check the TLS certificate of a package file's URL.
    #[arg(default = true)]
    validate_certs: bool,
    /// The configuration file to use in place of dnf's own.
    conf_file: Option<String>,
    /// The root of the system to change.
    #[arg(default = "/")]
    installroot: String,
    /// The release to take packages for.
    releasever: Option<String>,
    /// How many seconds to wait while another dnf is running.
    #[arg(default = 30)]
    lock_timeout: u64,
}

#[derive(Choices, Clone, Copy, PartialEq)]
enum State {
    Absent,
    Present,
    Installed,
    Removed,
    Latest,
}

#[derive(Args)]
#[args(supports_check_mode)]
struct AnyDnf {
    #[arg(flatten)]
    common: Dnf,
    /// `dnf5` insists on dnf 5. The others run the host's `dnf`, whichever that is.
    #[arg(default = "auto", choices = ["auto", "dnf", "dnf4", "dnf5", "yum", "yum4"])]
    use_backend: String,
}

#[derive(Args)]
#[args(supports_check_mode)]
struct Dnf5 {
    #[arg(flatten)]
    common: Dnf,
    /// Has no effect, since the module needs no Python library.
    #[arg(default = true, rename = "auto_install_module_deps")]
    _auto_install_module_deps: bool,
}

pub fn definition() -> Definition {
    let any = |module: &Module, args: AnyDnf| {
        run(module, args.common, if args.use_backend == "dnf5" { "dnf5" } else { "dnf" })
    };
    Definition::new("dnf", any).aliases(&["yum"]).docs(Dnf::DOCS)
}

pub fn definition_5() -> Definition {
    Definition::new("dnf5", |module, args: Dnf5| run(module, args.common, "dnf5")).docs(Dnf::DOCS)
}

fn run(module: &Module, mut args: Dnf, program: &str) -> Outcome {
    for list in [&mut args.name, &mut args.exclude, &mut args.enablerepo, &mut args.disablerepo] {
        *list = list
            .iter()
            .flat_map(|item| item.split(','))
            .map(str::trim)
            .filter(|item| !item.is_empty())
            .map(Into::into)
            .collect();
    }
    if args.name.iter().any(|name| name.contains(' ') && !name.contains(['@', '<', '>', '=', '/', '('])) {
        bail!(
            "It appears that a space separated string of packages was passed in as an argument. Pass a list, or put commas between them."
        );
    }
    let dnf = Tool::new(module, &args, program)?;
    if let Some(subject) = &args.list {
        return module.exit_json().msg("").set("results", list::run(&dnf, &args, subject)?);
    }
    let report = Report::new().set("rc", 0);
    if args.update_cache && args.name.is_empty() && !args.autoremove {
        dnf.query(&["makecache"])?;
        return Ok(report.changed(false).msg("Cache updated").set("results", json!([])));
    }

    let installed = rpm::installed(&args.installroot)?;
    let steps = plan::steps(module, &args, &installed)?;
    if steps.is_empty() && args.update_cache {
        dnf.query(&["makecache"])?;
    }
    let results = dnf.perform(&steps, installed)?;
    let message = match results.is_empty() {
        true => "Nothing to do",
        false if module.check_mode() => "Check mode: No changes made, but would have if not in check mode",
        false => "",
    };
    let report = report.changed(!results.is_empty()).msg(message).set("results", &results);
    Ok(if module.diff_mode() && !results.is_empty() { report.diff(Diff::prepared(results.join("\n"))) } else { report })
}
