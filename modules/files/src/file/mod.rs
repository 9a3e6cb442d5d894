//! The `file` module: a function for each state.

mod links;
mod times;

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;

use ferrible_sdk::accounts::{Group, User};
use ferrible_sdk::files::{Attributes, Changes, FileArgs, Kind, real_path};
use ferrible_sdk::prelude::*;
use walkdir::WalkDir;

use self::times::{TimeArgs, Times};
use crate::folders::create_folders;
use crate::text_of;
pub(crate) use links::put_link;

/// Create or remove a file, folder or link, or set its attributes.
///
/// # Examples
/// ```yaml
/// - file: {path: /srv/app, state: directory, owner: app, mode: "0750"}
/// - file: {src: /srv/app/v2, dest: /srv/app/current, state: link}
/// ```
///
/// # Returns
/// - `path` (str): the path, for the states `absent`, `directory` and `file`.
/// - `dest` (str): the path, for the states `hard`, `link` and `touch`.
#[derive(Args)]
#[args(supports_check_mode)]
struct FileTask {
    /// The path to manage.
    #[arg(aliases = ["dest", "name"])]
    path: PathBuf,
    /// What should be there. `absent` removes a folder with its content, `directory` makes missing parents too,
    /// `file` never creates, and `touch` does. By default, whatever is there now.
    state: Option<State>,
    /// What a link leads to. A symbolic link's relative `src` is relative to the link's folder.
    src: Option<PathBuf>,
    /// With `state: directory`, set the attributes on everything inside too.
    #[arg(default = false)]
    recurse: bool,
    /// Make a link even if `src` is missing, or if a file or empty folder is in its place.
    #[arg(default = false)]
    force: bool,
    /// Set attributes on what a link leads to, instead of on the link.
    #[arg(default = true)]
    follow: bool,
    #[arg(flatten)]
    times: TimeArgs,
    #[arg(flatten)]
    file: FileArgs,
    /// Only report whether the file looks binary.
    #[arg(hidden, rename = "_diff_peek")]
    diff_peek: Option<bool>,
    /// The name to use when `path` is a folder.
    #[arg(hidden, rename = "_original_basename")]
    original_basename: Option<String>,
}

#[derive(Choices, Clone, Copy, PartialEq)]
enum State {
    Absent,
    Directory,
    File,
    Hard,
    Link,
    Touch,
}

pub fn definition() -> Definition {
    Definition::new("file", run)
}

/// The checked options, and what has changed so far.
struct Job<'a> {
    module: &'a Module,
    args: &'a FileTask,
    attributes: Attributes,
    times: Times,
    changes: Changes,
    /// For changes that the diff doesn't show.
    changed: bool,
}

fn run(module: &Module, mut args: FileTask) -> Outcome {
    if !matches!(args.state, Some(State::Link | State::Absent)) && args.path.is_dir() {
        let name = args.original_basename.as_deref().map(Path::new).or(args.src.as_deref()).and_then(Path::file_name);
        args.path.extend(name);
    }
    let state = args.state.unwrap_or_else(|| match Kind::at(&args.path) {
        Kind::Absent if args.recurse => State::Directory,
        Kind::Absent | Kind::File => State::File,
        Kind::Directory => State::Directory,
        Kind::Hard => State::Hard,
        Kind::Link => State::Link,
    });
    converge(module, &args, state).map_err(|error| error.set("path", text_of(&args.path)))
}

fn converge(module: &Module, args: &FileTask, state: State) -> Outcome {
    if args.recurse && state != State::Directory {
        bail!("recurse option requires state to be 'directory'");
    }
    if args.src.is_some() && !matches!(state, State::Link | State::Hard) {
        bail!("src option requires state to be 'link' or 'hard'");
    }
    if args.diff_peek.is_some() {
        let binary = File::open(&args.path).is_ok_and(|file| crate::copy::looks_binary(&file));
        return module.exit_json().set("path", text_of(&args.path)).set("appears_binary", binary);
    }
    if state != State::Absent && module.check_mode() {
        warn_of_unknown_accounts(module, &args.file);
    }

    let mut job = Job {
        module,
        args,
        attributes: if state == State::Absent { Attributes::default() } else { args.file.resolve(module)? },
        times: args.times.parse(state == State::Touch)?,
        changes: Changes::default(),
        changed: false,
    };
    match state {
        State::Absent => job.absent(),
        State::Directory => job.directory(),
        State::File => job.file(),
        State::Hard => job.hard_link(),
        State::Link => job.symbolic_link(),
        State::Touch => job.touch(),
    }
}

fn warn_of_unknown_accounts(module: &Module, args: &FileArgs) {
    let user = |name: &str| name.parse().map_or_else(|_| User::by_name(name), User::by_id).is_some();
    let group = |name: &str| name.parse().map_or_else(|_| Group::by_name(name), Group::by_id).is_some();
    let missing_user = args.owner.as_deref().filter(|name| !name.is_empty() && !user(name));
    let missing_group = args.group.as_deref().filter(|name| !name.is_empty() && !group(name));
    for (name, what, id) in [(missing_user, "user", "uid"), (missing_group, "group", "gid")] {
        if let Some(name) = name {
            let by = if name.parse::<u32>().is_ok() { format!("with {id} ") } else { String::new() };
            module.warn(format!("failed to look up {what} {by}{name}. Create {what} up to this point in real play"));
        }
    }
}

impl Job<'_> {
    /// The path to work on: what a link there leads to, if links are followed.
    fn followed(&self, path: &Path) -> Result<PathBuf> {
        if self.args.follow && path.is_symlink() {
            real_path(path).with_context(|| format!("cannot follow {}", path.display()))
        } else {
            Ok(path.to_owned())
        }
    }

    /// Applies the attributes and times, and gives what differed.
    fn adjust(&self, path: &Path) -> Result<Changes> {
        // Times go first: an immutable flag among the attributes would forbid them.
        let mut changes = self.times.apply(self.module, path)?;
        changes.extend(self.attributes.apply(self.module, path)?);
        Ok(changes)
    }

    fn report(&mut self, key: &str, path: &Path) -> Report {
        let Changes { mut before, mut after } = std::mem::take(&mut self.changes);
        let report = Report::new().changed(self.changed || !after.is_empty()).set(key, text_of(path));
        if !self.module.diff_mode() {
            return report;
        }
        for side in [&mut before, &mut after] {
            side.insert("path".into(), text_of(path).into());
        }
        report.set("diff", json!({"before": before, "after": after}))
    }

    fn absent(&mut self) -> Outcome {
        // With its trailing slash, a link to a folder would pass for the folder, whose content would be removed.
        let path = self.args.path.components().as_path();
        match fs::symlink_metadata(path) {
            Ok(metadata) => self.remove(path, Kind::of(&metadata))?,
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                self.module.warn(format!("Insufficient permissions to access {}. Treating as absent.", text_of(path)));
            }
            Err(_) => {}
        }
        Ok(self.report("path", &self.args.path).set("state", "absent"))
    }

    fn remove(&mut self, path: &Path, kind: Kind) -> Result<()> {
        self.changes.record("state", kind.as_str(), "absent");
        if kind == Kind::Directory && self.module.diff_mode() {
            let inside = WalkDir::new(path).min_depth(1).into_iter().flatten();
            let (folders, files): (Vec<_>, Vec<_>) = inside.partition(|entry| entry.path().is_dir());
            let names =
                |entries: Vec<walkdir::DirEntry>| entries.iter().map(|entry| text_of(entry.path())).collect::<Vec<_>>();
            self.changes
                .before
                .insert("path_content".into(), json!({"directories": names(folders), "files": names(files)}));
        }
        if self.module.check_mode() {
            return Ok(());
        }
        let remove = if kind == Kind::Directory { fs::remove_dir_all::<&Path> } else { fs::remove_file::<&Path> };
        match real_path(path.parent().unwrap_or(path)).and_then(|_| remove(path)) {
            Err(error) if error.kind() != ErrorKind::NotFound => bail!("cannot remove {}: {error}", path.display()),
            _ => Ok(()),
        }
    }

    fn file(&mut self) -> Outcome {
        let path = self.followed(&self.args.path)?;
        let kind = Kind::at(&path);
        if !matches!(kind, Kind::File | Kind::Hard) {
            let message = format!("file ({}) is {}, cannot continue", text_of(&path), kind.as_str());
            return self.module.fail_json(message).set("state", kind.as_str());
        }
        self.changes = self.adjust(&path)?;
        Ok(self.report("path", &path))
    }

    fn touch(&mut self) -> Outcome {
        let given = &self.args.path;
        let path = self.followed(given)?;
        let is_new = Kind::at(&path) == Kind::Absent;
        if is_new && self.module.check_mode() {
            self.changed = true;
            return Ok(self.report("dest", given));
        } else if is_new {
            let created = real_path(&path).and_then(File::create_new);
            created.with_context(|| format!("Error, could not touch target {}", path.display()))?;
        }
        self.changes = self.adjust(&path).inspect_err(|_| {
            if is_new {
                let _ = fs::remove_file(&path);
            }
        })?;
        self.changed = self.changes.any() || is_new;
        let changed = self.changed;
        self.changes.record("state", if is_new { "absent" } else { Kind::at(given).as_str() }, "touch");
        Ok(self.report("dest", given).changed(changed))
    }

    fn directory(&mut self) -> Outcome {
        let path = self.followed(&self.args.path)?;
        match Kind::at(&path) {
            Kind::Absent => {
                self.changes.record("state", "absent", "directory");
                if !self.module.check_mode() {
                    self.changes.extend(create_folders(self.module, &path, &self.attributes)?);
                    self.changes.extend(self.times.apply(self.module, &path)?);
                }
            }
            Kind::Directory => {
                self.changes = self.adjust(&path)?;
                if self.args.recurse {
                    self.changed = self.adjust_inside(&path)?;
                }
            }
            other => bail!("{} already exists as a {}", text_of(&path), other.as_str()),
        }
        Ok(self.report("path", &path))
    }

    fn adjust_inside(&self, top: &Path) -> Result<bool> {
        let mut changed = false;
        let mut pending = vec![top.to_owned()];
        let mut visited = HashSet::new();
        while let Some(folder) = pending.pop() {
            let unreadable = || format!("cannot list {}", folder.display());
            let metadata = fs::metadata(&folder).with_context(unreadable)?;
            if !visited.insert((metadata.dev(), metadata.ino())) {
                continue;
            }
            let entries = match fs::read_dir(&folder) {
                Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                    self.module.warn(format!("{}: {error}", unreadable()));
                    continue;
                }
                entries => entries.with_context(unreadable)?,
            };
            for entry in entries {
                let entry = entry.with_context(unreadable)?;
                let (path, kind) = (entry.path(), entry.file_type().with_context(unreadable)?);
                changed |= self.adjust_unless_gone(&path)?;
                if kind.is_dir() && path.exists() {
                    pending.push(path);
                } else if kind.is_symlink() && self.args.follow && path.exists() {
                    let target = self.followed(&path)?;
                    changed |= self.adjust_unless_gone(&target)?;
                    pending.extend(target.is_dir().then_some(target));
                }
            }
        }
        Ok(changed)
    }

    /// Files in a live tree (logs, caches) come and go while it is walked.
    fn adjust_unless_gone(&self, path: &Path) -> Result<bool> {
        let gone = || fs::symlink_metadata(path).is_err_and(|error| error.kind() == ErrorKind::NotFound);
        self.adjust(path).map(|changes| changes.any()).or_else(|error| if gone() { Ok(false) } else { Err(error) })
    }
}
