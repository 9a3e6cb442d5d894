use std::fs::{self, File};
use std::io::{BufWriter, Write};

use ferrible_protocol::Wire;
use ferrible_sdk::files::{Attributes, FileArgs, Install, Validator};
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::text;

use crate::copy::{Contents, Copier, Source};
use crate::editing::compile;
use crate::text_of;

/// Join the files of a folder, in the order of their names, into one file.
///
/// # Examples
/// ```yaml
/// - assemble: {src: /etc/ssh/conf.d, dest: /etc/ssh/sshd_config, validate: /usr/sbin/sshd -t -f %s}
/// ```
///
/// # Returns
/// - `checksum` (str): the SHA-1 of the joined file.
/// - `md5sum` (str): its MD5.
/// - `backup_file` (str): the backup's path, if one was made.
#[derive(Args)]
#[args(supports_check_mode)]
struct Assemble {
    /// The folder that holds the fragments.
    src: PathBuf,
    /// The file to write.
    dest: PathBuf,
    /// Whether `src` is on the host. If not, it is looked for under `files/` on the controller.
    #[arg(default = true)]
    remote_src: bool,
    /// A line to put between the fragments, in which `\n` and `\t` are understood.
    delimiter: Option<String>,
    /// Use only the files whose name this Python regular expression matches.
    regexp: Option<String>,
    /// Leave out files whose name starts with a dot.
    #[arg(default = false)]
    ignore_hidden: bool,
    /// Keep a dated copy of the file before replacing it.
    #[arg(default = false)]
    backup: bool,
    /// A command that must accept the new content before it is installed; `%s` stands for a file that holds it.
    validate: Option<String>,
    /// Decrypt fragments on the controller that are encrypted with vault.
    #[arg(default = true, rename = "decrypt")]
    _decrypt: bool,
    #[arg(flatten)]
    file: FileArgs,
    /// The size above which a diff leaves out a file's content.
    #[arg(hidden, default = 104448, rename = "_max_diff_size")]
    max_diff_size: u64,
}

pub fn definition() -> Definition {
    Definition::new("assemble", run)
}

fn run(module: &Module, args: Assemble) -> Outcome {
    let validator = Validator::parse(args.validate.as_deref())?;
    let copier = Copier {
        module,
        install: Install { attributes: args.file.resolve(module)?, backup: args.backup, validator },
        folders: Attributes::default(),
        preserve_mode: false,
        force: true,
        follow: false,
        max_diff_size: args.max_diff_size,
    };
    let fragments = match args.remote_src {
        true => args.fragments()?,
        false => Source::attached(Wire::decode(&module.link().read(0)?)?),
    };
    let joined = module.tmpdir()?.join("joined");
    join(&fragments, args.delimiter.as_deref(), &joined)?;
    let source = Source::at(&joined)?.hashed()?;

    let mut report = Report::new().set("src", text_of(&args.src));
    if module.diff_mode() && !source.is_at(&args.dest)? {
        report.insert("diff", copier.preview(&source, &args.src, &args.dest)?);
    }
    let mut copied = copier.single(&source, &args.dest, None)?;
    copied.add_md5(&joined)?;
    let report = report.with(copied.into_report());
    Ok(if args.remote_src { report.msg("OK") } else { report })
}

impl Assemble {
    fn fragments(&self) -> Result<Vec<Source>> {
        if !self.src.exists() {
            bail!("Source ({}) does not exist", text_of(&self.src));
        } else if !self.src.is_dir() {
            bail!("Source ({}) is not a directory", text_of(&self.src));
        }
        let regex = self.regexp.as_deref().map(|pattern| compile("regexp", pattern)).transpose()?;
        let mut paths = Vec::new();
        for entry in fs::read_dir(&self.src).with_context(|| format!("cannot list {}", self.src.display()))? {
            let path = entry?.path();
            let name = text::from_os(path.file_name().unwrap_or_default());
            let wanted = regex.as_ref().map_or(Ok(true), |regex| regex.is_match(&name))?;
            if wanted && !(self.ignore_hidden && name.starts_with('.')) && path.is_file() {
                paths.push(path);
            }
        }
        paths.sort();
        paths.iter().map(|path| Source::at(path)).collect()
    }
}

fn join(fragments: &[Source], delimiter: Option<&str>, path: &Path) -> Result<()> {
    let mut delimiter = delimiter.map(unescape).unwrap_or_default();
    crate::editing::end_line(&mut delimiter);
    let mut out = BufWriter::new(File::create_new(path)?);
    let mut contents = Contents::of(&fragments.iter().collect::<Vec<_>>())?;
    let mut ends_line = true;
    for (index, fragment) in fragments.iter().enumerate() {
        if index > 0 {
            out.write_all(if ends_line { b"" } else { b"\n" })?;
            out.write_all(&text::to_bytes(&delimiter))?;
        }
        let content = contents.next(fragment)?;
        ends_line = false;
        while let chunk @ [.., last] = content.fill_buf()? {
            let length = chunk.len();
            ends_line = *last == b'\n';
            out.write_all(chunk)?;
            content.consume(length);
        }
    }
    Ok(out.flush()?)
}

fn unescape(text: &str) -> String {
    let plain = |part: &str| part.replace("\\n", "\n").replace("\\t", "\t").replace("\\r", "\r");
    text.split("\\\\").map(plain).collect::<Vec<_>>().join("\\")
}
