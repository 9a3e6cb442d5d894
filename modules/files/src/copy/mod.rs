//! The `copy` module, which also installs what the `template` action renders.
//!
//! The controller's files come as attachments: first their list, then each file in its order. The host compares
//! checksums and pulls only what differs, so the task is a single call however many files there are.

mod preview;
mod single;
mod source;
mod tree;

use ferrible_protocol::Wire;
use ferrible_protocol::tree::Entry;
use ferrible_sdk::files::{Attributes, FileArgs, Install, Mode, Validator};
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::text;

pub(crate) use self::preview::looks_binary;
pub(crate) use self::single::Copied;
pub(crate) use self::source::{Contents, Source};
use crate::text_of;

/// Put a file, a folder's content or given text on the host.
///
/// # Examples
/// ```yaml
/// - copy: {src: sudoers, dest: /etc/sudoers.d/ops, mode: "0440", validate: visudo -cf %s}
/// - copy: {content: "{{ settings | to_nice_json }}", dest: /etc/app.json}
/// ```
///
/// # Returns
/// - `dest` (str): the file that was written.
/// - `checksum` (str): its SHA-1.
/// - `md5sum` (str): its MD5, if it was written.
/// - `backup_file` (str): the backup's path, if one was made.
///
/// # Notes
/// `mode: preserve` gives each file the mode of its source.
#[derive(Args)]
#[args(supports_check_mode, mutually_exclusive = [["src", "content"]])]
struct CopyTask {
    /// A file or folder, looked for under `files/` on the controller. A folder is copied with its name, or with a
    /// trailing slash only its content.
    src: Option<PathBuf>,
    /// The text to write, instead of `src`. A list or dictionary is written as JSON.
    content: Option<String>,
    /// Where it goes. A folder that is named with a trailing slash is made if it is missing.
    dest: PathBuf,
    /// Take `src` from the host instead of from the controller.
    #[arg(default = false)]
    remote_src: bool,
    /// Replace a file whose content differs. If false, only missing files are written.
    #[arg(default = true)]
    force: bool,
    /// Keep a dated copy of a file before replacing it.
    #[arg(default = false)]
    backup: bool,
    /// A command that must accept the new content before it is installed; `%s` stands for a file that holds it.
    validate: Option<String>,
    /// The mode of the folders that are made.
    directory_mode: Option<Value>,
    /// Write through a link at the destination, instead of replacing it.
    #[arg(default = false)]
    follow: bool,
    /// Copy what the links in a source folder lead to, instead of the links. On by default, except with `remote_src`.
    local_follow: Option<bool>,
    /// The SHA-1 that the source must have.
    checksum: Option<String>,
    /// Decrypt a source that is encrypted with vault.
    #[arg(default = true, rename = "decrypt")]
    _decrypt: bool,
    #[arg(flatten)]
    file: FileArgs,
    /// The name that the file takes when `dest` is a folder.
    #[arg(hidden, rename = "_original_basename")]
    original_basename: Option<String>,
    /// Whether the attachments are a folder's content.
    #[arg(hidden, default = false, rename = "_tree")]
    is_tree: bool,
    /// The size above which a diff leaves out a file's content.
    #[arg(hidden, default = 104448, rename = "_max_diff_size")]
    max_diff_size: u64,
}

pub fn definition() -> Definition {
    Definition::new("copy", run)
}

/// The checked options.
pub(crate) struct Copier<'a> {
    pub module: &'a Module,
    pub install: Install,
    pub folders: Attributes,
    pub preserve_mode: bool,
    pub force: bool,
    pub follow: bool,
    pub max_diff_size: u64,
}

fn run(module: &Module, mut args: CopyTask) -> Outcome {
    let preserve_mode = args.file.mode.take_if(|mode| *mode == "preserve").is_some();
    let attributes = args.file.resolve(module)?;
    let directory_mode = args.directory_mode.as_ref().filter(|mode| !mode.is_null()).map(Mode::parse).transpose()?;
    let mut validator = Validator::parse(args.validate.as_deref())?;
    validator.iter_mut().for_each(|validator| validator.detailed = false);
    let copier = Copier {
        module,
        folders: attributes.with_mode(directory_mode),
        install: Install { attributes, backup: args.backup, validator },
        preserve_mode,
        force: args.force,
        follow: args.follow,
        max_diff_size: args.max_diff_size,
    };

    let link = module.link();
    match (&args.src, &args.content) {
        _ if link.attachments() > 0 && !args.remote_src => {
            from_controller(&copier, &args, Wire::decode(&link.read(0)?)?)
        }
        (Some(src), _) => from_host(&copier, &args, src),
        (None, Some(content)) => {
            let path = module.tmpdir()?.join("content");
            std::fs::write(&path, text::to_bytes(content))?;
            let source = Source::at(&path)?.hashed()?;
            copier.single(&source, &destination(&args, None)?, args.checksum.as_deref()).map(Copied::into_report)
        }
        (None, None) => bail!("src (or content) is required"),
    }
}

/// The file to write: `dest`, or `name` inside it if it is a folder.
fn destination(args: &CopyTask, name: Option<&Path>) -> Result<PathBuf> {
    if !ends_in_slash(&args.dest) && !args.dest.is_dir() {
        return Ok(args.dest.clone());
    }
    let name = args.original_basename.as_deref().map(Path::new).or(name);
    Ok(args.dest.join(name.context("can not use content with a dir as dest")?))
}

fn ends_in_slash(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(b"/")
}

fn from_controller(copier: &Copier, args: &CopyTask, entries: Vec<Entry>) -> Outcome {
    let src = args.src.as_deref();
    let sources = Source::attached(entries);
    if args.is_tree {
        return copier.tree_from_controller(&sources, src.unwrap_or(Path::new("")), &args.dest.join(""));
    }
    let source = sources.first().context("the controller sent no file")?;
    let dest = destination(args, src.map(|_| source.entry.path()))?;
    if !args.force && copier.resolve(&dest)?.symlink_metadata().is_ok() {
        let report = Report::new().set("dest", text_of(&dest)).set("src", text_of(src.unwrap_or(&dest)));
        return Ok(report.set(ferrible_sdk::files::NO_PATH_INFO, true));
    }
    copier.make_parent(args, &dest)?;
    copier.single_from_controller(source, src, &dest, args.checksum.as_deref())
}

fn from_host(copier: &Copier, args: &CopyTask, src: &Path) -> Outcome {
    let name = text_of(src);
    match std::fs::metadata(src) {
        Err(_) => bail!("Source {name} not found"),
        Ok(found) if found.is_dir() => return copier.tree_from_host(src, &args.dest, args.local_follow == Some(true)),
        Ok(found) if !found.is_file() => bail!("Cannot copy invalid source '{name}': not a file"),
        Ok(_) => {}
    }
    let dest = destination(args, src.file_name().map(Path::new))?;
    if !args.force && dest.exists() {
        return Ok(Report::new().msg("file already exists").set("src", name).set("dest", text_of(&dest)));
    }
    let source = Source::at(src).and_then(Source::hashed).with_context(|| format!("Source {name} not readable"))?;
    copier.make_parent(args, &dest)?;
    let mut copied = copier.single(&source, &dest, args.checksum.as_deref())?;
    copied.add_md5(src)?;
    Ok(copied.into_report().set("src", name))
}

impl Copier<'_> {
    /// Makes the destination's folder, if `dest` named it with a trailing slash.
    fn make_parent(&self, args: &CopyTask, dest: &Path) -> Result<()> {
        if let Some(folder) = dest.parent().filter(|_| ends_in_slash(&args.dest) && !self.module.check_mode()) {
            crate::folders::create_folders(self.module, folder, &self.folders)?;
        }
        Ok(())
    }

    /// The path that is written: what a link there leads to, if links are followed.
    fn resolve(&self, dest: &Path) -> Result<PathBuf> {
        if self.follow && dest.is_symlink() { Ok(ferrible_sdk::files::real_path(dest)?) } else { Ok(dest.to_owned()) }
    }

    fn attributes_for(&self, source: &Source) -> Attributes {
        let attributes = &self.install.attributes;
        if self.preserve_mode { attributes.with_mode(Some(source.mode())) } else { attributes.clone() }
    }
}
