//! Questions for the operator.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use ferrible_events::Console;
use ferrible_pycompat::text;
use ferrible_value::{Error, ErrorKind, Result};
use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::termios::{LocalFlags, SetArg, SpecialCharacterIndices, Termios, tcgetattr, tcsetattr};
use nix::unistd::{getpgrp, read, tcgetpgrp};

use super::{Screen, printable};

impl Console for Screen {
    fn is_interactive(&self) -> bool {
        // A job in the background would be stopped for reading.
        io::stdin().is_terminal() && tcgetpgrp(io::stdin()).map_or(true, |group| group == getpgrp())
    }

    fn ask(&self, prompt: &str, echo: bool, limit: Option<Duration>) -> Result<Option<String>> {
        self.set_prompting(true);
        let answer = ask(&printable(prompt), echo, limit);
        self.set_prompting(false);
        answer.map_err(|error| match error.kind() {
            io::ErrorKind::Interrupted => Error::of(ErrorKind::Interrupted, "User interrupted execution"),
            _ => Error::new(format!("Cannot read an answer: {error}")),
        })
    }

    fn wait_for_key(&self, prompt: &str, keys: &[u8], go_on: &dyn Fn() -> bool) -> Option<u8> {
        self.set_prompting(true);
        let key = wait_for_key(&printable(prompt), keys, go_on);
        self.set_prompting(false);
        key
    }
}

impl Screen {
    /// Asks without showing the answer. The end of the input counts as an empty one.
    pub fn ask_secret(&self, prompt: &str) -> Result<String> {
        Ok(self.ask(prompt, false, None)?.unwrap_or_default())
    }

    fn set_prompting(&self, is_prompting: bool) {
        let mut state = self.state.lock();
        state.is_prompting = is_prompting;
        self.drain(&mut state, &[]);
    }
}

fn ask(prompt: &str, echo: bool, limit: Option<Duration>) -> io::Result<Option<String>> {
    // As with `getpass`, a secret is asked for on the terminal even when the standard streams lead elsewhere.
    let terminal = if echo { None } else { File::options().read(true).write(true).open("/dev/tty").ok() };
    let stdin = io::stdin();
    let input = terminal.as_ref().map_or(stdin.as_fd(), File::as_fd);
    let mut output: Box<dyn Write> = match &terminal {
        Some(terminal) => Box::new(terminal),
        None if echo => Box::new(io::stdout()),
        None => Box::new(io::stderr()),
    };
    let mode = Mode::enter(input, echo);
    output.write_all(prompt.as_bytes())?;
    output.flush()?;
    let answer = read_line(
        input,
        mode.as_ref().map(Mode::interrupt_key),
        limit.and_then(|limit| Instant::now().checked_add(limit)),
    );
    if !echo {
        output.write_all(b"\n")?;
    }
    answer
}

fn wait_for_key(prompt: &str, keys: &[u8], go_on: &dyn Fn() -> bool) -> Option<u8> {
    const GLANCE_MILLIS: u8 = 50;
    let stdin = io::stdin();
    let mode = Mode::enter(stdin.as_fd(), false)?;
    mode.read_single_keys()?;
    io::stdout().write_all(prompt.as_bytes()).and_then(|()| io::stdout().flush()).ok()?;
    while go_on() {
        if poll(&mut [PollFd::new(stdin.as_fd(), PollFlags::POLLIN)], GLANCE_MILLIS) == Ok(1) {
            let mut byte = [0];
            read(&stdin, &mut byte).ok().filter(|count| *count == 1)?;
            let key = if byte[0] == mode.interrupt_key() { b'\x03' } else { byte[0] };
            if keys.contains(&key) {
                return Some(key);
            }
        }
    }
    None
}

/// Reads a byte at a time, so that what follows the line is left for the next reader.
fn read_line(input: BorrowedFd, interrupt_key: Option<u8>, deadline: Option<Instant>) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    loop {
        let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let mut byte = [0];
        // Only a wait with a limit polls, since macOS cannot poll `/dev/tty`.
        let ready = left.map_or(Ok(1), |left| {
            poll(&mut [PollFd::new(input, PollFlags::POLLIN)], PollTimeout::try_from(left).unwrap_or(PollTimeout::MAX))
        });
        if ready == Ok(0) {
            return Ok(None);
        }
        match ready.and_then(|_| read(input, &mut byte)) {
            Err(Errno::EINTR) => {}
            Err(error) => return Err(error.into()),
            Ok(0) if line.is_empty() => return Ok(None),
            Ok(1) if Some(byte[0]) == interrupt_key => return Err(io::ErrorKind::Interrupted.into()),
            Ok(1) if byte[0] != b'\n' => line.push(byte[0]),
            Ok(_) => return Ok(Some(text::from_bytes(line.strip_suffix(b"\r").unwrap_or(&line)).into_owned())),
        }
    }
}

/// A terminal's settings during a question. Ctrl-C ends the line rather than raising a signal, so that nothing can
/// leave the terminal without its echo.
struct Mode<'a> {
    terminal: BorrowedFd<'a>,
    before: Termios,
}

impl<'a> Mode<'a> {
    fn enter(terminal: BorrowedFd<'a>, echo: bool) -> Option<Mode<'a>> {
        let mode = Mode { terminal, before: tcgetattr(terminal).ok()? };
        let mut during = mode.before.clone();
        during.local_flags.remove(LocalFlags::ISIG);
        during.local_flags.set(LocalFlags::ECHO, echo);
        during.control_chars[SpecialCharacterIndices::VEOL as usize] = mode.interrupt_key();
        tcsetattr(terminal, SetArg::TCSANOW, &during).ok()?;
        Some(mode)
    }

    fn read_single_keys(&self) -> Option<()> {
        let mut during = tcgetattr(self.terminal).ok()?;
        during.local_flags.remove(LocalFlags::ICANON);
        during.control_chars[SpecialCharacterIndices::VMIN as usize] = 1;
        during.control_chars[SpecialCharacterIndices::VTIME as usize] = 0;
        tcsetattr(self.terminal, SetArg::TCSANOW, &during).ok()
    }

    fn interrupt_key(&self) -> u8 {
        self.before.control_chars[SpecialCharacterIndices::VINTR as usize]
    }
}

impl Drop for Mode<'_> {
    fn drop(&mut self) {
        let _ = tcsetattr(self.terminal, SetArg::TCSANOW, &self.before);
    }
}
