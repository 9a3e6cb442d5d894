use ferrible_sdk::command::{Command, get_bin_path};
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::{path, shell};

use crate::text_of;

/// Starts each line that rsync prints about a change.
const MARK: &str = "<<CHANGED>>";

/// Mirror a folder with rsync, which both ends must have.
///
/// rsync runs on the controller, or on the host that the task is delegated to, and reaches the task's host over SSH.
///
/// # Examples
/// ```yaml
/// - ansible.posix.synchronize: {src: site/, dest: /var/www/site, delete: true}
/// ```
///
/// # Returns
/// - `cmd` (str): the rsync command.
/// - `stdout_lines` (list): a line for each change.
///
/// # Notes
/// With `become`, the host's rsync runs under sudo, which must not ask for a password.
#[derive(Args)]
#[args(supports_check_mode)]
struct Synchronize {
    /// What to copy. With a trailing slash, a folder's content.
    src: PathBuf,
    /// Where it goes.
    dest: PathBuf,
    /// `push` copies to the task's host, and `pull` from it.
    #[arg(default = "push", choices = ["pull", "push"], rename = "mode")]
    _mode: String,
    /// The host's SSH port, if not that of its connection.
    dest_port: Option<u16>,
    /// rsync's archive mode, which turns on the six options below.
    #[arg(default = true)]
    archive: bool,
    /// Copy folders' content.
    recursive: Option<bool>,
    /// Copy links as links.
    links: Option<bool>,
    /// Keep modes.
    perms: Option<bool>,
    /// Keep modification times.
    times: Option<bool>,
    /// Keep owners.
    owner: Option<bool>,
    /// Keep groups.
    group: Option<bool>,
    /// Compare content instead of size and time.
    #[arg(default = false)]
    checksum: bool,
    /// Compress on the way.
    #[arg(default = true)]
    compress: bool,
    /// Create no new files.
    #[arg(default = false)]
    existing_only: bool,
    /// Afterwards remove what `src` doesn't have.
    #[arg(default = false)]
    delete: bool,
    /// Copy folders without their content.
    #[arg(default = false)]
    dirs: bool,
    /// Copy what links lead to.
    #[arg(default = false)]
    copy_links: bool,
    /// Keep a partly sent file, to resume from.
    #[arg(default = false)]
    partial: bool,
    /// Put all the new files in place together at the end.
    #[arg(default = true)]
    delay_updates: bool,
    /// Folders on the receiving side whose unchanged files are hard-linked instead of copied.
    link_dest: Option<Vec<PathBuf>>,
    /// The command that starts rsync on the far side.
    rsync_path: Option<String>,
    /// Give up after this many seconds of silence; 0 is never.
    #[arg(default = 0)]
    rsync_timeout: u64,
    /// More arguments for rsync.
    #[arg(default = [])]
    rsync_opts: Vec<String>,
    /// The SSH key to log in with, if not that of the connection.
    private_key: Option<PathBuf>,
    /// Log in as the connection's user.
    #[arg(default = true, rename = "set_remote_user")]
    _set_remote_user: bool,
    /// Use the connection's SSH arguments on a delegate too. From the controller they are always used.
    #[arg(default = false, rename = "use_ssh_args")]
    _use_ssh_args: bool,
    /// Let ssh share a master connection.
    #[arg(default = false)]
    ssh_connection_multiplexing: bool,
    /// Check the host's key on a delegate too. From the controller, the connection's own setting applies.
    #[arg(default = false, rename = "verify_host")]
    _verify_host: bool,
    /// The rsync to run.
    #[arg(hidden, default = "rsync", rename = "_local_rsync_path")]
    program: String,
    /// ssh and its options, for reaching the other side.
    #[arg(hidden, rename = "_ssh")]
    ssh: Option<Vec<String>>,
}

pub fn definition() -> Definition {
    Definition::new("synchronize", run).collection("ansible.posix")
}

fn run(module: &Module, args: Synchronize) -> Outcome {
    let program = if args.program.contains('/') { args.program.clone().into() } else { get_bin_path(&args.program)? };
    let mut command = Command::new([program]);
    for (flag, wanted) in [
        ("--delay-updates", args.delay_updates),
        ("-F", args.delay_updates),
        ("--compress", args.compress),
        (&format!("--timeout={}", args.rsync_timeout), args.rsync_timeout > 0),
        ("--dry-run", module.check_mode()),
        ("--delete-after", args.delete),
        ("--existing", args.existing_only),
        ("--checksum", args.checksum),
        ("--copy-links", args.copy_links),
        ("--archive", args.archive),
        ("--dirs", args.dirs),
        ("--partial", args.partial),
        ("-H", args.link_dest.is_some()),
    ] {
        command = command.flag(flag, wanted);
    }
    for (name, given) in [
        ("recursive", args.recursive),
        ("links", args.links),
        ("perms", args.perms),
        ("times", args.times),
        ("owner", args.owner),
        ("group", args.group),
    ] {
        let no = if args.archive { "no-" } else { "" };
        command = command.flag(&format!("--{no}{name}"), given == Some(!args.archive));
    }
    if !args.rsync_opts.iter().any(|option| option.starts_with("--rsh")) {
        command = command.args(args.remote_shell().map(|ssh| format!("--rsh={ssh}")));
    }
    command = command.args(args.rsync_path.iter().map(|path| format!("--rsync-path={path}"))).args(&args.rsync_opts);
    for folder in args.link_dest.iter().flatten() {
        let folder = path::normalize(&text_of(&std::path::absolute(folder)?));
        if Path::new(&folder).starts_with(&args.dest) {
            bail!(
                "Hardlinking into a subdirectory of the source would cause recursion. {} and {folder}",
                args.dest.display()
            );
        }
        command = command.arg(format!("--link-dest={folder}"));
    }
    let command = command.args([&format!("--out-format={MARK}%i %n%L"), "--"]).args([&args.src, &args.dest]);

    let output = command.run()?;
    let report = Report::new().set("rc", output.rc).set("cmd", command.line());
    if !output.success() {
        return module.fail_json(output.stderr).with(report);
    }
    let listing = output.stdout.replace(MARK, "");
    let lines: Vec<_> = listing.lines().filter(|line| !line.is_empty()).collect();
    let report = report.changed(output.stdout.contains(MARK)).set("stdout_lines", lines).msg(&listing);
    Ok(if module.diff_mode() { report.diff(Diff::prepared(listing)) } else { report })
}

impl Synchronize {
    fn remote_shell(&self) -> Option<String> {
        let (program, options) = self.ssh.as_ref()?.split_first()?;
        // With ssh the first value of an option wins, so the task's come before the connection's.
        let mut words = vec![program.clone()];
        if !self.ssh_connection_multiplexing {
            words.extend(["-S".into(), "none".into()]);
        }
        words.extend(self.private_key.iter().flat_map(|key| ["-i".into(), text_of(key)]));
        words.extend(self.dest_port.iter().flat_map(|port| ["-o".into(), format!("Port={port}")]));
        words.extend_from_slice(options);
        Some(shell::join(words))
    }
}
