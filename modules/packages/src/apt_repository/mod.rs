mod ppa;
mod sources;

use std::fs;

use ferrible_sdk::files::{Attributes, Edit, Install, Mode};
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::text;

use self::ppa::Ppa;
use self::sources::Source;
use crate::apt::lists::{self, Patience};
use crate::tool::{self, Presence};

const MAIN_LIST: &str = "/etc/apt/sources.list";
pub const SOURCE_PARTS: &str = "/etc/apt/sources.list.d";
const LOCK_TIMEOUT: u64 = 60;

/// Add or remove a one-line apt source, or an Ubuntu PPA.
///
/// If the package lists can't be refreshed afterwards, the files are put back as they were.
///
/// # Examples
///
/// ```yaml
/// - apt_repository:
///     repo: deb [signed-by=/etc/apt/keyrings/shop.asc] https://example.com/apt stable main
///     filename: shop
/// ```
///
/// # Returns
///
/// - `repo` (str): The source, as given.
/// - `sources_added` (list): The files that were created.
/// - `sources_removed` (list): The files that were deleted.
#[derive(Args)]
#[args(supports_check_mode)]
struct AptRepository {
    /// A line of `sources.list`, or `ppa:OWNER/NAME`.
    repo: String,
    /// Whether the source should be in use. One that is commented out is enabled where it stands.
    #[arg(default = "present")]
    state: Presence,
    /// The file in `sources.list.d` for a new source, without `.list`. By default it is named after the URL.
    filename: Option<String>,
    /// The permissions of a file that is created.
    mode: Option<Value>,
    /// The Ubuntu release to take a PPA's packages for, in place of the host's.
    codename: Option<String>,
    /// Refresh the package lists after a change.
    #[arg(default = true, aliases = ["update-cache"])]
    update_cache: bool,
    /// How many times to try that.
    #[arg(default = 5)]
    update_cache_retries: u32,
    /// The longest pause between those tries, in seconds.
    #[arg(default = 12)]
    update_cache_retry_max_delay: u64,
    /// Check the certificates of the servers that a PPA's key comes from.
    #[arg(default = true)]
    validate_certs: bool,
    /// Has no effect, since the module needs no Python library.
    #[arg(default = true, rename = "install_python_apt")]
    _install_python_apt: bool,
}

/// A file, and what it is to hold. An empty one is deleted.
struct Change {
    path: PathBuf,
    before: Edit,
    after: String,
}

pub fn definition() -> Definition {
    Definition::new("apt_repository", run)
}

fn run(module: &Module, args: AptRepository) -> Outcome {
    let mode = args.mode.as_ref().map(Mode::parse).transpose()?.unwrap_or(Mode::exact(0o644));
    let ppa = Ppa::parse(args.repo.trim(), args.codename.as_deref());
    let line = ppa.as_ref().map_or_else(|| args.repo.clone(), Ppa::source_line);
    let source = Source::parse(tool::one_line("repo", line.trim())?).filter(|source| source.enabled);
    let source = source.with_context(|| format!("Invalid repository string: {line}"))?;

    let changes = plan(&args, &source, ppa.as_ref())?;
    let paths = |wanted: fn(&&Change) -> bool| {
        changes.iter().filter(wanted).map(|it| text::from_os(&it.path)).collect::<Vec<_>>()
    };
    let mut report = Report::new().changed(!changes.is_empty()).set("repo", &args.repo).set("state", args.state);
    report.insert("sources_added", paths(|change| !change.before.exists()));
    report.insert("sources_removed", paths(|change| change.after.is_empty()));
    if module.diff_mode() {
        report = changes.iter().fold(report, |report, change| report.diff(change.before.diff(&change.after)));
    }
    if changes.is_empty() || module.check_mode() {
        return Ok(report);
    }

    if let Some(ppa) = ppa.filter(|_| args.state == Presence::Present) {
        ppa.trust(args.validate_certs)?;
    }
    let patience = Patience {
        tries: args.update_cache_retries,
        longest_pause: args.update_cache_retry_max_delay,
        lock_timeout: LOCK_TIMEOUT,
    };
    let applied = changes.iter().try_for_each(|change| write(module, &change.path, &change.after, &mode));
    if let Err(error) = applied.and_then(|()| if args.update_cache { lists::update(module, &patience) } else { Ok(()) })
    {
        for change in &changes {
            if let Err(error) = write(module, &change.path, &change.before.text(), &mode) {
                module.warn(format!("cannot restore {}: {error}", change.path.display()));
            }
        }
        return Err(error);
    }
    Ok(report)
}

fn plan(args: &AptRepository, source: &Source, ppa: Option<&Ppa>) -> Result<Vec<Change>> {
    let parts = fs::read_dir(SOURCE_PARTS).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<_> =
        parts.filter(|path| path.extension().is_some_and(|extension| extension == "list")).collect();
    paths.sort();
    paths.insert(0, MAIN_LIST.into());
    let files = paths.into_iter().map(|path| Ok((Edit::open(&path)?, path))).collect::<Result<Vec<_>>>()?;

    let present = args.state == Presence::Present;
    if present && files.iter().any(|(file, _)| source.is_enabled_in(&file.text())) {
        return Ok(Vec::new());
    }
    let mut changes = files.into_iter().filter_map(|(before, path)| {
        let after = if present { source.enable_in(&before.text()) } else { source.remove_from(&before.text()) }?;
        Some(Change { path, before, after })
    });
    if !present {
        return Ok(changes.collect());
    }
    if let Some(enabled) = changes.next() {
        return Ok(vec![enabled]);
    }
    let stem = args.filename.clone().unwrap_or_else(|| ppa.map_or_else(|| source.file_stem(), Ppa::file_stem));
    let path = Path::new(SOURCE_PARTS).join(format!("{stem}.list"));
    let before = Edit::open(&path)?;
    Ok(vec![Change { after: source.append_to(&before.text()), path, before }])
}

fn write(module: &Module, path: &Path, content: &str, mode: &Mode) -> Result<()> {
    let file = Edit::open(path)?;
    if content.is_empty() {
        return if file.exists() { Ok(fs::remove_file(path)?) } else { Ok(()) };
    }
    let attributes = Attributes::default().with_mode((!file.exists()).then(|| mode.clone()));
    file.save_text(module, content, &Install { attributes, ..Install::default() }).map(drop)
}
