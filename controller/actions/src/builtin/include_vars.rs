use std::path::{Path, PathBuf};

use ferrible_pycompat::regex::Regex;
use ferrible_sdk::{Args, Choices};
use ferrible_value::{Error, Map, Result, Value, map, paths};

use crate::{Builtin, Context, Effect, Reach, Step};

/// Read variables from a file, or from every file in a folder.
#[derive(Args)]
#[args(supports_check_mode)]
struct IncludeVars {
    /// The file. A relative path is sought in `vars/` of the role, then beside the playbook.
    #[arg(type = "path")]
    file: Option<String>,
    #[arg(rename = "_raw_params", hidden)]
    free_form: Option<String>,
    /// The folder, whose files are read in the order of their names.
    #[arg(type = "path")]
    dir: Option<String>,
    /// Put everything under this one variable.
    name: Option<String>,
    /// How many levels of folders to read. 0 is no limit.
    #[arg(default = 0)]
    depth: usize,
    /// Read only the files whose names this regular expression is found in.
    files_matching: Option<String>,
    /// Regular expressions for the ends of names to leave out.
    ignore_files: Option<Vec<String>>,
    /// The extensions that the folder's files may have.
    #[arg(default = ["json", "yaml", "yml"])]
    extensions: Vec<String>,
    /// Leave out a file with another extension, rather than fail.
    #[arg(default = false)]
    ignore_unknown_extensions: bool,
    /// Whether a dictionary replaces an earlier one of the same name, or is merged into it.
    hash_behaviour: Option<HashBehaviour>,
}

#[derive(Choices, Clone, Copy, PartialEq)]
enum HashBehaviour {
    Replace,
    Merge,
}

const FOLDER_OPTIONS: [&str; 6] =
    ["dir", "depth", "files_matching", "ignore_files", "extensions", "ignore_unknown_extensions"];

pub(super) fn action() -> Builtin {
    Builtin::with_options::<IncludeVars>("include_vars", Reach::Controller, run)
}

fn run(context: &Context) -> Result<Step> {
    let args: IncludeVars = context.parse()?;
    if context.arg(&["file", "_raw_params"]).is_some() && context.arg(&FOLDER_OPTIONS).is_some() {
        return Err(Error::new("You are mixing file only and dir only arguments, these are incompatible"));
    }
    let mut files = Vec::new();
    let loaded = find(context, &args, &mut files).and_then(|()| load(context, &args, &files));
    let files: Value = files.iter().map(PathBuf::as_path).collect();
    Ok(Step::Done(match loaded {
        Ok(vars) => {
            ferrible_playbook::warn_if_reserved(&vars);
            context.effect(Effect::Include(vars.clone()));
            map! { "ansible_included_var_files" => files, "ansible_facts" => vars }
        }
        Err(error) => {
            let message = error.to_string();
            map! { "failed" => true, "msg" => &message, "message" => message, "ansible_included_var_files" => files, "ansible_facts" => Map::new() }
        }
    }))
}

fn find(context: &Context, args: &IncludeVars, files: &mut Vec<PathBuf>) -> Result<()> {
    let Some(folder) = &args.dir else {
        let name = args
            .file
            .as_deref()
            .or(args.free_form.as_deref())
            .ok_or_else(|| Error::new("Give either a file or a dir."))?;
        files.push(context.find_file("vars", name.trim_end_matches('\n'))?);
        return Ok(());
    };
    let base = match (&context.task.role, context.task.origin.and_then(|origin| origin.source.path())) {
        (Some(role), _) if folder.split('/').next() == Some("vars") => role.path.to_path_buf(),
        (Some(role), _) => role.path.join("vars"),
        (None, file) => file.and_then(|file| Some(file.parent()?.to_owned())).unwrap_or_default(),
    };
    let folder = base.join(folder);
    if !folder.is_dir() {
        let problem = if folder.exists() { "is not a directory" } else { "directory does not exist" };
        return Err(Error::new(format!("{} {problem}", folder.display())));
    }
    walk(&folder, args, args.depth.checked_sub(1).unwrap_or(MAX_DEPTH), files)
}

/// Links to folders are followed, so a loop of them has to end somewhere.
const MAX_DEPTH: usize = 32;

/// A folder's own files come before those of its folders.
fn walk(folder: &Path, args: &IncludeVars, levels_below: usize, files: &mut Vec<PathBuf>) -> Result<()> {
    let (folders, own): (Vec<_>, Vec<_>) = paths::list(folder)?.into_iter().partition(|path| path.is_dir());
    for path in own {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_found = |pattern: &str| {
            Regex::new(pattern)
                .and_then(|regex| regex.is_match(&name))
                .map_err(|error| Error::new(format!("Invalid regular expression {pattern:?}: {error}")))
        };
        let mut is_wanted = args.files_matching.as_deref().map_or(Ok(true), is_found)?;
        for ignored in args.ignore_files.iter().flatten().flat_map(|patterns| patterns.split_whitespace()) {
            is_wanted &= !is_found(&format!("{ignored}$"))?;
        }
        let is_known =
            path.extension().is_some_and(|extension| args.extensions.iter().any(|known| extension == known.as_str()));
        if is_wanted && is_known {
            files.push(path);
        } else if is_wanted && !args.ignore_unknown_extensions {
            return Err(Error::new(format!(
                "'{}' does not have a valid extension: {}",
                path.display(),
                args.extensions.join(", ")
            )));
        }
    }
    let Some(levels_below) = levels_below.checked_sub(1) else { return Ok(()) };
    folders.iter().try_for_each(|folder| walk(folder, args, levels_below, files))
}

fn load(context: &Context, args: &IncludeVars, files: &[PathBuf]) -> Result<Map> {
    let merges = args.hash_behaviour == Some(HashBehaviour::Merge);
    let mut vars = Map::new();
    for file in files {
        match context.services.loader.load_fresh(file)? {
            Value::None => {}
            Value::Map(read) => vars.update(&read),
            _ => return Err(Error::new(format!("'{}' must be stored as a dictionary/hash", file.display()))),
        }
        // A file that was encrypted must not be printed by -v.
        if !context.services.loader.read_source(file).is_ok_and(|(_, source)| source.text().is_some()) {
            context.show(crate::Shown::Censored);
        }
    }
    if let Some(name) = &args.name {
        vars = map! { name => vars };
    }
    if merges {
        let scope = context.templar.scope();
        let mut earlier: Map = vars.keys().filter_map(|name| Some((name, scope.get(name.as_str()?)?))).collect();
        earlier.merge(&vars);
        vars = earlier;
    }
    Ok(vars)
}
