//! The `unarchive` module. It needs no tar, unzip or compression program on the host.

mod extract;
mod formats;
mod options;
#[cfg(test)]
mod tests;

use std::fs::File;

use ferrible_modules_net::http;
use ferrible_sdk::files::{FileArgs, real_path};
use ferrible_sdk::prelude::*;

use self::extract::{Extraction, Need};
use self::formats::Format;
use self::options::Options;
use crate::text_of;

/// Unpack a zip or tar archive (plain, gzip, bzip2, xz or zstd) into a folder.
///
/// # Examples
/// ```yaml
/// - unarchive: {src: app-2.1.tar.gz, dest: /opt/app, extra_opts: [--strip-components=1], owner: app}
/// ```
///
/// # Returns
/// - `files` (list): with `list_files`, the names of the members.
/// - `handler` (str): `ZipArchive`, `TgzArchive` or `TarArchive`.
///
/// # Notes
/// A member that would land outside `dest`, by its name or through a link, fails the task.
/// In check mode a tar archive is skipped, as in ansible-core.
#[derive(Args)]
#[args(supports_check_mode, mutually_exclusive = [["include", "exclude"]])]
struct Unarchive {
    /// The archive, looked for under `files/` on the controller. With `remote_src`, a path on the host or a URL.
    src: PathBuf,
    /// The folder to unpack into, which must exist.
    dest: PathBuf,
    /// Take `src` from the host instead of from the controller.
    #[arg(default = false)]
    remote_src: bool,
    /// The opposite of `remote_src`, and its old name.
    #[arg(default = true)]
    copy: bool,
    /// Skip the task if this path exists.
    creates: Option<PathBuf>,
    /// Unpack only these members; shell patterns may be used.
    #[arg(default = [])]
    include: Vec<String>,
    /// Leave out these members.
    #[arg(default = [])]
    exclude: Vec<String>,
    /// Leave alone files that are newer than the archive's.
    #[arg(default = false)]
    keep_newer: bool,
    /// Return the members' names.
    #[arg(default = false)]
    list_files: bool,
    /// Flags of tar or unzip: `--strip-components`, `--transform`, `--exclude`, `--wildcards`, `--no-anchored`,
    /// `--one-top-level=NAME`, `--no-same-owner`, `--no-same-permissions`, `--numeric-owner`, `--skip-old-files`,
    /// `--no-overwrite-dir`, `--touch`, `-j`, `-n`, and members' names. Others are refused.
    #[arg(default = [])]
    extra_opts: Vec<String>,
    /// Check the certificate of the server that a URL names.
    #[arg(default = true)]
    validate_certs: bool,
    /// Has no effect on the result: archives are always read in pieces.
    #[arg(default = 65536, rename = "io_buffer_size")]
    _io_buffer_size: i64,
    /// Decrypt an archive on the controller that is encrypted with vault.
    #[arg(default = true, rename = "decrypt")]
    _decrypt: bool,
    #[arg(flatten)]
    file: FileArgs,
}

pub fn definition() -> Definition {
    Definition::new("unarchive", run)
}

fn run(module: &Module, args: Unarchive) -> Outcome {
    if let Some(marker) = args.creates.as_deref().filter(|marker| marker.exists()) {
        return module.exit_json().skipped().msg(format!("skipped, since {} exists", text_of(marker)));
    }
    let (src, dest) = (text_of(&args.src), text_of(&args.dest));
    if !args.dest.is_dir() {
        bail!("dest '{dest}' must be an existing dir");
    }
    let attributes = args.file.resolve(module)?;
    let archive = args.obtain(module)?;
    let format = Format::of(&archive).with_context(|| format!("Source '{src}' not readable"))?;
    let format =
        format.with_context(|| format!("Failed to find handler for \"{src}\": it is no zip or tar archive"))?;
    let mut options = Options::parse(format == Format::Zip, &args.include, &args.exclude, &args.extra_opts)?;
    options.keep_newer |= args.keep_newer;
    if module.check_mode() && format != Format::Zip {
        let message = "remote module (ansible.legacy.unarchive) does not support check mode when using gtar";
        return module.exit_json().skipped().msg(message);
    }

    let extraction =
        Extraction { module, archive: &archive, format, dest: real_path(&args.dest)?, options, attributes };
    let failed = |error: Error| error.context(&format!("failed to unpack {src} to {dest}"));
    let steps = extraction.plan().map_err(failed)?;
    let adjusted = extraction.apply(&steps).map_err(failed)?;

    let written: Vec<_> = steps.iter().filter(|step| step.need == Need::Write).collect();
    let mut report = Report::new().changed(adjusted || !written.is_empty());
    if !written.is_empty() && !module.check_mode() {
        report.insert("extract_results", json!({"rc": 0, "out": "", "err": ""}));
    }
    if !written.is_empty() && module.diff_mode() && format == Format::Zip {
        report =
            report.diff(Diff::prepared(written.iter().map(|step| format!("> {}\n", step.name)).collect::<String>()));
    }
    if args.list_files {
        report.insert("files", steps.iter().map(|step| &step.name).collect::<Vec<_>>());
    }
    Ok(report.set("handler", format.handler()).set("src", src).set("dest", dest))
}

impl Unarchive {
    /// The archive as a file on the host.
    fn obtain(&self, module: &Module) -> Result<PathBuf> {
        let src = text_of(&self.src);
        let link = module.link();
        let archive = if !self.remote_src && self.copy {
            let copy = module.tmpdir()?.join("source");
            std::io::copy(link.pull(&[0])?.next_file()?, &mut File::create_new(&copy)?)
                .context("cannot store the archive")?;
            copy
        } else if !self.src.exists() && src.contains("://") {
            let copy = module.tmpdir()?.join("source");
            http::download(&src, self.validate_certs, &copy)?;
            copy
        } else {
            real_path(&self.src)?
        };
        match archive.metadata() {
            Err(_) => bail!("Source '{src}' does not exist"),
            Ok(found) if found.len() == 0 => bail!("Invalid archive '{src}', the file is 0 bytes"),
            Ok(_) => Ok(archive),
        }
    }
}
