//! Runs one case's script in a scratch copy of its folder.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, lchown, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result};
use nix::sys::signal::{Signal, killpg};
use nix::unistd::{Pid, Uid, User};
use walkdir::WalkDir;

use crate::engine::open_temp_dir;
use crate::{Case, Engine, HostSet, checkout, transcript};

const PRELUDE: &str = include_str!("prelude.sh");
/// Only there to end a hang: generous, since ansible-core records under it too.
const TIME_LIMIT: Duration = Duration::from_secs(900);

pub struct Run {
    pub transcript: String,
    log: String,
}

impl Run {
    /// Saves all that the case printed, and says where.
    pub fn keep_log(&self, case: &Case) -> Result<String> {
        let path = checkout().join("target/case-logs").join(case.name()).with_added_extension("log");
        fs::create_dir_all(path.parent().context("a log has a folder")?)?;
        fs::write(&path, &self.log)?;
        Ok(format!("full output: {}", path.display()))
    }
}

pub fn run(case: &Case, engine: &Engine) -> Result<Run> {
    let script = case.script()?;
    let temporary = open_temp_dir()?;
    let scratch = temporary.path().canonicalize()?;
    let (work, home) = (scratch.join("case"), scratch.join("home"));
    copy_tree(case.folder(), &work)?;
    fs::create_dir(&home)?;
    fs::write(scratch.join("script"), format!("{PRELUDE}\n{script}"))?;

    let hosts = case.needs_hosts().then(|| start_hosts(&script)).transpose()?;
    let mut command = match &hosts {
        Some(hosts) => {
            let mut command = hosts.command();
            command.args(["exec", "bash"]);
            command
        }
        None => Command::new("bash"),
    };
    command.arg(scratch.join("script")).current_dir(&work).env_clear();
    command.envs([("LC_ALL", "C.UTF-8"), ("TZ", "UTC")]).env("PATH", engine.search_path()?);
    command.env("HOME", &home).env("SCRATCH", &scratch);
    if case.suite() == Some("python") {
        command.envs(env::var_os("FERRIBLE_PYTHON").map(|python| ("FERRIBLE_PYTHON", python)));
    }
    if hosts.is_none() {
        // Its default follows the account's home, not $HOME.
        command.env("ANSIBLE_REMOTE_TMP", home.join(".ansible/tmp"));
    }
    if setting(&script, "needs") == Some("cargo") {
        lend_toolchain(&mut command);
    } else if hosts.is_none() && Uid::effective().is_root() {
        drop_privileges(&mut command, &scratch)?;
    }

    let (stdout, stderr) = (scratch.join("stdout"), scratch.join("stderr"));
    let status = finish(command.stdin(Stdio::null()).stdout(File::create(&stdout)?).stderr(File::create(&stderr)?))?;
    let read = |path| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let output = read(&stdout)?;
    let mut transcript = transcript::of_script(&output);
    for (path, name) in [(&work, "<case>"), (&home, "<home>"), (&scratch, "<scratch>")] {
        transcript = transcript.replace(&*path.to_string_lossy(), name);
    }
    if !status.success() {
        transcript += &format!("exit of the script itself: {status}\n");
    }
    Ok(Run { transcript, log: format!("{output}\n--- stderr ---\n{}", read(&stderr)?) })
}

/// The value of a `# name: value` line in a script.
fn setting<'a>(script: &'a str, name: &str) -> Option<&'a str> {
    script.lines().find_map(|line| line.strip_prefix("# ")?.strip_prefix(name)?.strip_prefix(": "))
}

fn start_hosts(script: &str) -> Result<HostSet> {
    let wanted = setting(script, "hosts").unwrap_or("1");
    let count = wanted.trim_end_matches(" light");
    HostSet::up(count.parse().context("`# hosts:` takes a number, then optionally `light`")?, count != wanted)
}

/// Copies with the modes that git records, whatever the umask of the checkout was.
fn copy_tree(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let target: PathBuf = to.join(entry.path().strip_prefix(from)?).components().collect();
        if entry.file_type().is_symlink() {
            symlink(fs::read_link(entry.path())?, &target)?;
            continue;
        }
        if entry.file_type().is_dir() {
            fs::create_dir(&target)?;
        } else {
            fs::copy(entry.path(), &target)?;
        }
        let executable = entry.metadata()?.permissions().mode() & 0o100 != 0;
        fs::set_permissions(&target, Permissions::from_mode(if executable { 0o755 } else { 0o644 }))?;
    }
    Ok(())
}

/// So that a local case can neither come to depend on root nor harm the machine.
fn drop_privileges(command: &mut Command, scratch: &Path) -> Result<()> {
    let nobody = User::from_name("nobody")?.context("this machine has no user `nobody`")?;
    let (uid, gid) = (nobody.uid.as_raw(), nobody.gid.as_raw());
    for entry in WalkDir::new(scratch) {
        lchown(entry?.path(), Some(uid), Some(gid))?;
    }
    command.uid(uid).gid(gid);
    Ok(())
}

/// The toolchain lives in the real home, which the scratch one hides.
fn lend_toolchain(command: &mut Command) {
    let home = env::home_dir().unwrap_or_default();
    command.env("CARGO_HOME", home.join(".cargo")).env("RUSTUP_HOME", home.join(".rustup"));
    command.env("CHECKOUT", checkout());
    let lent = ["CARGO_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN"];
    command.envs(lent.into_iter().filter_map(|name| Some((name, env::var_os(name)?))));
}

/// Waits for the script, then ends whatever it left in the background.
fn finish(command: &mut Command) -> Result<ExitStatus> {
    let mut child = command.process_group(0).spawn().context("can't start the case's script")?;
    let group = Pid::from_raw(child.id().try_into()?);
    let (finished, watchdog) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            let _ = watchdog.recv_timeout(TIME_LIMIT);
            let _ = killpg(group, Signal::SIGKILL);
        });
        let status = child.wait();
        drop(finished);
        Ok(status?)
    })
}
