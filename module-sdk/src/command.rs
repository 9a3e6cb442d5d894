//! Running other programs: Ansible's `run_command` and `get_bin_path`.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use ferrible_pycompat::{shell, text};
use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::poll::{PollFd, PollFlags, poll};
use nix::sys::stat::{Mode, umask};

use crate::{Error, Fields, Module, Result, link, os_error};

/// After a command exits, its children may still be writing (`> >(tee log)`). This much silence ends the wait.
const QUIET_MILLIS: u16 = 1000;
/// A daemon that keeps the pipes and never falls silent is given up on after this long.
const LONGEST_LINGER: Duration = Duration::from_secs(5);
/// How often a glimpse of the output is shown. A command that ends sooner has no progress worth showing.
const PROGRESS_DELAY: Duration = Duration::from_millis(200);
/// Administrative tools live here, which an ordinary user's `PATH` often leaves out.
const SBIN_FOLDERS: [&str; 3] = ["/sbin", "/usr/sbin", "/usr/local/sbin"];

/// What a finished command left behind. Bytes that aren't UTF-8 are kept, as [`text::from_bytes`] keeps them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Output {
    /// The exit code, or the negated number of the signal that ended the command.
    pub rc: i32,
    /// Everything written to standard output.
    pub stdout: String,
    /// Everything written to standard error.
    pub stderr: String,
}

impl Output {
    /// Whether the exit code is zero.
    pub fn success(&self) -> bool {
        self.rc == 0
    }

    /// A failure with this `rc`, `stdout` and `stderr`.
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(message).set("rc", self.rc).set("stdout", &self.stdout).set("stderr", &self.stderr)
    }
}

impl Module {
    /// A program and its arguments, to be run on this module's behalf.
    pub fn run_command(&self, argv: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command<'_> {
        Command { module: Some(self), ..Command::new(argv) }
    }
}

/// A command to run, built step by step. No shell is involved unless it was made by [`Command::shell`].
#[must_use = "a command does nothing until `run` or `check` is called"]
pub struct Command<'a> {
    argv: Vec<OsString>,
    env: Vec<(OsString, Option<OsString>)>,
    cwd: Option<PathBuf>,
    stdin: Option<Vec<u8>>,
    umask: Option<u32>,
    module: Option<&'a Module>,
    stream: bool,
}

/// An argument as the system takes it: text gets back the bytes that [`text::from_bytes`] escaped.
fn native(argument: &OsStr) -> OsString {
    match argument.to_str() {
        Some(argument) => text::to_os(argument).into_owned(),
        None => argument.to_owned(),
    }
}

impl Command<'_> {
    /// A program and its arguments.
    pub fn new(argv: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        Self { argv: Vec::new(), env: Vec::new(), cwd: None, stdin: None, umask: None, module: None, stream: false }
            .args(argv)
    }

    /// A command line for `/bin/sh`.
    pub fn shell(line: &str) -> Self {
        Self::new(["/bin/sh", "-c", line])
    }

    /// Adds one argument.
    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.argv.push(native(argument.as_ref()));
        self
    }

    /// Adds several arguments.
    pub fn args(self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        arguments.into_iter().fold(self, Self::arg)
    }

    /// Adds `flag` if it is `wanted`.
    pub fn flag(self, flag: &str, wanted: bool) -> Self {
        if wanted { self.arg(flag) } else { self }
    }

    /// Adds `name` and its value, if there is one.
    pub fn option(self, name: &str, value: Option<impl ToString>) -> Self {
        match value {
            Some(value) => self.arg(name).arg(value.to_string()),
            None => self,
        }
    }

    /// Sets an environment variable.
    pub fn env(mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Self {
        self.env.push((native(name.as_ref()), Some(native(value.as_ref()))));
        self
    }

    /// Sets several environment variables.
    pub fn envs(self, pairs: impl IntoIterator<Item = (impl AsRef<OsStr>, impl AsRef<OsStr>)>) -> Self {
        pairs.into_iter().fold(self, |command, (name, value)| command.env(name, value))
    }

    /// Unsets an environment variable.
    pub fn env_remove(mut self, name: impl AsRef<OsStr>) -> Self {
        self.env.push((native(name.as_ref()), None));
        self
    }

    /// Asks for untranslated messages, for output that will be parsed. Where `C.UTF-8` is missing, programs use `C`.
    pub fn c_locale(self) -> Self {
        self.envs(["LANG", "LC_ALL", "LC_MESSAGES"].map(|name| (name, "C.UTF-8"))).env_remove("LANGUAGE")
    }

    /// Sets the working folder.
    pub fn cwd(mut self, folder: impl AsRef<Path>) -> Self {
        self.cwd = Some(native(folder.as_ref().as_os_str()).into());
        self
    }

    /// Feeds exactly these bytes to standard input, which is otherwise empty.
    pub fn stdin(mut self, data: impl Into<Vec<u8>>) -> Self {
        self.stdin = Some(data.into());
        self
    }

    /// Sets the file creation mask.
    pub fn umask(mut self, mask: u32) -> Self {
        self.umask = Some(mask);
        self
    }

    /// Shows the operator the latest line of output while a slow command runs, or under `--stream` every line.
    /// Only for [`Module::run_command`],
    /// which knows what is secret.
    pub fn stream(mut self) -> Self {
        self.stream = true;
        self
    }

    /// The command as a shell would need it written, for the `cmd` of a result.
    pub fn line(&self) -> String {
        shell::join(self.argv.iter().map(text::from_os))
    }

    /// Runs the command to its end, whatever its exit code.
    pub fn run(&self) -> Result<Output> {
        self.spawn().and_then(|child| self.communicate(child)).map_err(|error| {
            let output = Output { rc: error.raw_os_error().unwrap_or(257), ..Output::default() };
            let cause = format!("{}: {}", os_error(&error), self.line());
            self.failure("Error executing command.", &output).set("exception", cause)
        })
    }

    /// Runs the command, and fails unless its exit code is zero (Ansible's `check_rc`).
    pub fn check(&self) -> Result<Output> {
        let output = self.run()?;
        if output.success() { Ok(output) } else { Err(self.failure(output.stderr.trim_end(), &output)) }
    }

    fn failure(&self, message: &str, output: &Output) -> Error {
        output.error(message).set("cmd", self.line())
    }

    fn spawn(&self) -> io::Result<Child> {
        let (program, arguments) = self.argv.split_first().ok_or_else(|| io::Error::other("no command given"))?;
        let mut command = std::process::Command::new(program);
        command.args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.stdin(if self.stdin.is_some() { Stdio::piped() } else { Stdio::null() });
        for (name, value) in &self.env {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        if let Some(folder) = &self.cwd {
            command.current_dir(folder);
        }
        // A module has its process to itself, so the mask can be lent to the child.
        let previous = self.umask.map(|mask| umask(Mode::from_bits_truncate(mask as _)));
        let child = command.spawn();
        previous.map(umask);
        child
    }

    /// Feeds and drains all three pipes at once, so that none can fill up and stall the command.
    fn communicate(&self, mut child: Child) -> io::Result<Output> {
        let mut input = child.stdin.take();
        let mut unsent = self.stdin.as_deref().unwrap_or_default();
        if let Some(pipe) = &input {
            fcntl(pipe, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
        }
        let mut streams = [Capture::new(child.stdout.take()), Capture::new(child.stderr.take())];
        let (mut last_shown, mut exited_at) = (Instant::now(), None);
        let watcher = self.module.filter(|module| self.stream && !module.no_log());
        let shows_all = watcher.is_some_and(|module| *module.setting("stream") == true);
        while input.is_some() || streams.iter().any(|stream| stream.pipe.is_some()) {
            let pipes = [
                streams[0].pipe.as_ref().map(|pipe| PollFd::new(pipe.as_fd(), PollFlags::POLLIN)),
                streams[1].pipe.as_ref().map(|pipe| PollFd::new(pipe.as_fd(), PollFlags::POLLIN)),
                input.as_ref().map(|pipe| PollFd::new(pipe.as_fd(), PollFlags::POLLOUT)),
            ];
            let ready = wait_for_any(pipes)?;
            for (stream, _) in streams.iter_mut().zip(ready).filter(|(_, ready)| *ready) {
                stream.read_some()?;
            }
            if let Some(module) = watcher.filter(|_| shows_all || last_shown.elapsed() > PROGRESS_DELAY) {
                streams.iter_mut().for_each(|stream| stream.show(module, shows_all));
                last_shown = Instant::now();
            }
            if let Some(pipe) = input.as_mut().filter(|_| ready[2]) {
                match pipe.write(unsent) {
                    Ok(count) => unsent = &unsent[count..],
                    Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
                    // The command doesn't want the rest.
                    Err(_) => unsent = &[],
                }
                input = input.filter(|_| !unsent.is_empty());
            }
            match exited_at {
                None => exited_at = child.try_wait()?.map(|_| Instant::now()),
                Some(at) if at.elapsed() > LONGEST_LINGER => break,
                Some(_) => {}
            }
            // Output may have arrived between the poll and the exit, so look once more before leaving.
            if exited_at.is_some() && !ready.contains(&true) && !streams.iter().any(Capture::has_more) {
                break;
            }
        }
        drop(input);
        let status = child.wait()?;
        let [stdout, stderr] = streams.map(Capture::into_text);
        Ok(Output { rc: status.code().unwrap_or_else(|| -status.signal().unwrap_or(1)), stdout, stderr })
    }
}

/// Which of `pipes` are ready; none, if all stay quiet.
fn wait_for_any(pipes: [Option<PollFd<'_>>; 3]) -> io::Result<[bool; 3]> {
    let open = pipes.each_ref().map(Option::is_some);
    let mut polled: Vec<_> = pipes.into_iter().flatten().collect();
    while let Err(error) = poll(&mut polled, QUIET_MILLIS) {
        if error != nix::Error::EINTR {
            return Err(error.into());
        }
    }
    let mut answers = polled.iter().map(|pipe| pipe.any().unwrap_or(true));
    Ok(open.map(|open| open && answers.next().unwrap_or(false)))
}

/// One of a command's output pipes, and what came through it.
struct Capture {
    pipe: Option<File>,
    bytes: Vec<u8>,
    /// Where the first line starts that has not been shown, and how far its end has been looked for.
    line_start: usize,
    seen: usize,
}

impl Capture {
    fn new(pipe: Option<impl Into<OwnedFd>>) -> Self {
        Self { pipe: pipe.map(|pipe| File::from(pipe.into())), bytes: Vec::new(), line_start: 0, seen: 0 }
    }

    fn has_more(&self) -> bool {
        self.pipe.as_ref().is_some_and(|pipe| poll(&mut [PollFd::new(pipe.as_fd(), PollFlags::POLLIN)], 0u8) == Ok(1))
    }

    fn read_some(&mut self) -> io::Result<()> {
        let Some(pipe) = &mut self.pipe else { return Ok(()) };
        let mut buffer = [0; 64 * 1024];
        match pipe.read(&mut buffer) {
            Ok(0) => self.pipe = None,
            Ok(count) => self.bytes.extend_from_slice(&buffer[..count]),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Sends the operator the lines that are complete and new: all of them, or as a glimpse only the last.
    fn show(&mut self, module: &Module, all: bool) {
        let is_end = |byte: &u8| *byte == b'\n' || !all && *byte == b'\r';
        let unseen = std::mem::replace(&mut self.seen, self.bytes.len());
        let end = match self.bytes[unseen..].iter().rposition(is_end) {
            _ if self.pipe.is_none() => self.bytes.len(),
            Some(at) => unseen + at + 1,
            None => return,
        };
        let mut lines = self.bytes[std::mem::replace(&mut self.line_start, end)..end]
            .split_inclusive(is_end)
            .map(<[u8]>::trim_ascii_end);
        let send = |line| link::current().progress(&module.masked(&text::from_bytes(line)));
        if all { lines.for_each(send) } else { lines.rfind(|line| !line.is_empty()).into_iter().for_each(send) }
    }

    fn into_text(self) -> String {
        match text::from_bytes(&self.bytes) {
            std::borrow::Cow::Owned(escaped) => escaped,
            std::borrow::Cow::Borrowed(_) => String::from_utf8(self.bytes).unwrap_or_default(),
        }
    }
}

fn search_path(first: &[&str]) -> Vec<PathBuf> {
    let mut folders: Vec<PathBuf> = first.iter().map(PathBuf::from).collect();
    folders.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()));
    folders.retain(|folder| !folder.as_os_str().is_empty());
    for folder in SBIN_FOLDERS.map(PathBuf::from) {
        if !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    folders
}

/// Whether `path` is a file that someone may execute.
pub fn is_executable(path: impl AsRef<Path>) -> bool {
    path.as_ref().metadata().is_ok_and(|found| !found.is_dir() && found.permissions().mode() & 0o111 != 0)
}

/// Looks for a program in `PATH` and then in the `sbin` folders.
pub fn find_bin(name: &str) -> Option<PathBuf> {
    find_bin_in(name, &[])
}

/// As [`find_bin`], but looks in the folders of `first` before all others.
pub fn find_bin_in(name: &str, first: &[&str]) -> Option<PathBuf> {
    search_path(first).into_iter().map(|folder| folder.join(name)).find(|path| is_executable(path))
}

/// As [`find_bin`], for a program that the module can't do without.
pub fn get_bin_path(name: &str) -> Result<PathBuf> {
    find_bin(name).ok_or_else(|| {
        let searched = search_path(&[]).iter().map(|folder| folder.to_string_lossy()).collect::<Vec<_>>().join(":");
        Error::new(format!("Failed to find required executable \"{name}\" in paths: {searched}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn input_larger_than_a_pipe_comes_back_whole() {
        let data = "0123456789\n".repeat(300_000);
        assert_eq!(Command::new(["cat"]).stdin(data.clone()).check().unwrap().stdout, data);
    }

    #[test]
    fn unread_input_is_no_error() {
        assert!(Command::new(["true"]).stdin(vec![0; 1 << 20]).run().unwrap().success());
    }

    #[test]
    fn a_signal_is_a_negative_code() {
        assert_eq!(Command::shell("kill -9 $$").run().unwrap().rc, -9);
    }

    #[test]
    fn bytes_that_are_not_utf8_survive_both_ways() {
        let odd = text::from_bytes(b"a\xffb");
        assert_eq!(Command::new(["printf", "%s", &odd]).check().unwrap().stdout, odd);
    }

    #[test]
    fn a_daemon_holding_the_pipes_is_not_waited_for() {
        let output = Command::shell("sleep 600 & echo $!").check().unwrap();
        assert!(Command::shell(&format!("kill {}", output.stdout)).run().unwrap().success());
    }

    #[test]
    fn a_failure_carries_the_output() {
        let error = Command::shell("echo why >&2; exit 3").check().unwrap_err();
        assert_eq!(error.message(), "why");
        assert_eq!(error.into_map()["rc"], 3);
    }
}
