//! The `find` module: the walk here, the tests for each entry in `criteria`.

mod criteria;

use std::fs;
use std::os::unix::fs::MetadataExt;

use ferrible_sdk::accounts::Names;
use ferrible_sdk::files::Algorithm;
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::{path, text};

use self::criteria::{Criteria, CriteriaArgs};
use crate::status::{describe, python_error};
use crate::text_of;

/// List the files, folders or links that meet all the given criteria.
///
/// # Examples
/// ```yaml
/// - find: {paths: /var/log/app, patterns: "*.log", age: 2w, recurse: true}
///   register: old
/// ```
///
/// # Returns
/// - `files` (list): each match's `path`, and its status as `stat` gives it.
/// - `matched` (int): how many matched.
/// - `examined` (int): how many were looked at.
/// - `skipped_paths` (dict): what could not be searched, and why.
#[derive(Args)]
#[args(supports_check_mode)]
struct Find {
    /// The folders to search.
    #[arg(aliases = ["name", "path"])]
    paths: Vec<PathBuf>,
    /// Search the folders inside them too.
    #[arg(default = false)]
    recurse: bool,
    /// With `recurse`, how many levels to search; 1 is the given folders alone.
    depth: Option<i64>,
    /// Descend into links to folders.
    #[arg(default = false)]
    follow: bool,
    /// Stop at this many matches.
    limit: Option<i64>,
    /// Add each file's `checksum`.
    #[arg(default = false)]
    get_checksum: bool,
    /// The algorithm for `checksum`.
    #[arg(default = "sha1", aliases = ["checksum", "checksum_algo"])]
    checksum_algorithm: Algorithm,
    #[arg(flatten)]
    criteria: CriteriaArgs,
}

pub fn definition() -> Definition {
    Definition::new("find", run)
}

struct Search<'a> {
    module: &'a Module,
    args: &'a Find,
    criteria: Criteria<'a>,
    names: Names,
    files: Vec<Value>,
    examined: usize,
    skipped: Map,
}

fn run(module: &Module, args: Find) -> Outcome {
    if let Some(limit) = args.limit.filter(|limit| *limit <= 0) {
        bail!("limit cannot be {limit} (use None for unlimited)");
    }
    let criteria = args.criteria.parse()?;
    let mut search = Search {
        module,
        args: &args,
        criteria,
        names: Names::default(),
        files: Vec::new(),
        examined: 0,
        skipped: Map::new(),
    };
    for top in &args.paths {
        match top.is_dir() {
            true => search.walk(top),
            false => search.skip(top, format!("'{}' is not a directory", text_of(top))),
        }
    }
    let message = match search.skipped.is_empty() {
        false => "Not all paths examined, check warnings for details",
        true if search.is_full() => "Limit of matches reached",
        true => "All paths examined",
    };
    let report = Report::new().msg(message).set("matched", search.files.len()).set("examined", search.examined);
    Ok(report.set("files", search.files).set("skipped_paths", search.skipped))
}

impl Search<'_> {
    fn is_full(&self) -> bool {
        self.args.limit.is_some_and(|limit| self.files.len() as i64 >= limit)
    }

    fn skip(&mut self, path: &Path, reason: String) {
        self.module.warn(format!("Skipped '{}' path due to this access issue: {reason}", text_of(path)));
        self.skipped.insert(text_of(path), reason.into());
    }

    /// Depth first, and in each folder the files before the folders, which is the order of Python's `os.walk`.
    fn walk(&mut self, top: &Path) {
        let mut pending = vec![(PathBuf::from(&text::to_os(&path::normalize(&text_of(top)))), 1)];
        let mut lineage: Vec<(u64, u64)> = Vec::new();
        while let Some((folder, depth)) = pending.pop().filter(|_| !self.is_full()) {
            if self.args.follow {
                lineage.truncate(depth - 1);
                let identity = fs::metadata(&folder).map(|found| (found.dev(), found.ino())).unwrap_or_default();
                if lineage.contains(&identity) {
                    continue;
                }
                lineage.push(identity);
            }
            let (files, folders) = match list(&folder) {
                Ok(listed) => listed,
                Err(error) => {
                    self.skip(&folder, python_error(&error, &folder));
                    continue;
                }
            };
            self.examined += files.len() + folders.len();
            if self.args.depth.is_some_and(|limit| limit != 0 && depth as i64 > limit) {
                continue;
            }
            for path in files.iter().chain(&folders) {
                if !self.is_full() {
                    self.consider(top, path);
                }
            }
            if self.args.recurse {
                let inner = folders.into_iter().rev().filter(|path| self.args.follow || !path.is_symlink());
                pending.extend(inner.map(|path| (path, depth + 1)));
            }
        }
    }

    fn consider(&mut self, top: &Path, path: &Path) {
        let found = || -> Result<Option<Map>, String> {
            if !self.criteria.accepts_name(&text::from_os(path.file_name().unwrap_or_default()))? {
                return Ok(None);
            }
            // It may have been removed since its folder was listed.
            let Ok(metadata) = fs::symlink_metadata(path) else { return Ok(None) };
            if !self.criteria.accepts(path, &metadata)? {
                return Ok(None);
            }
            let mut file = describe(path, &metadata, &mut self.names);
            for name in ["pw_name", "gr_name"] {
                file.entry(name).or_insert("".into());
            }
            if self.args.get_checksum && metadata.is_file() {
                let checksum =
                    self.args.checksum_algorithm.of_file(path).map_err(|error| python_error(&error, path))?;
                file.insert("checksum".into(), checksum.into());
            }
            Ok(Some(file))
        }();
        match found {
            Ok(file) => self.files.extend(file.map(Value::Object)),
            Err(reason) => self.skip(top, reason),
        }
    }
}

/// A folder's entries: those that are folders or lead to one come second.
fn list(folder: &Path) -> std::io::Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let (mut files, mut folders) = (Vec::new(), Vec::new());
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = if folder == Path::new(".") { entry.file_name().into() } else { entry.path() };
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir() || kind.is_symlink() && path.is_dir());
        if is_folder { folders.push(path) } else { files.push(path) }
    }
    Ok((files, folders))
}
