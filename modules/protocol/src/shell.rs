//! A conversation with a command that has just been started, before any frame is exchanged.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

use crate::Escalation;

/// How much login noise, and how much of an error message, is kept.
const KEPT_TEXT: usize = 64 << 10;

/// Waits until a descriptor is ready for what is asked of it, has hung up, or the time has passed.
pub fn ready(watched: &[(BorrowedFd, PollFlags)], limit: Duration) -> io::Result<Vec<PollFlags>> {
    let mut descriptors: Vec<_> = watched.iter().map(|&(descriptor, flags)| PollFd::new(descriptor, flags)).collect();
    // Rounded up, or the last millisecond before a deadline would be spent spinning.
    let limit = PollTimeout::try_from(limit + Duration::from_micros(999)).unwrap_or(PollTimeout::MAX);
    match poll(&mut descriptors, limit) {
        Ok(_) | Err(nix::Error::EINTR) => {}
        Err(error) => return Err(error.into()),
    }
    Ok(descriptors.iter().map(|descriptor| descriptor.revents().unwrap_or(PollFlags::empty())).collect())
}

/// What a command writes beside its output: on standard error, or on its terminal.
#[derive(Default)]
pub struct Aside {
    /// Gone once it has ended.
    pub source: Option<File>,
    pub text: Vec<u8>,
}

impl Aside {
    pub fn new(source: Option<File>) -> Aside {
        Aside { source, text: Vec::new() }
    }

    /// Call when the source is ready. Only the last `kept` bytes are certain to be kept.
    pub fn read(&mut self, kept: usize) {
        let mut buffer = [0; 8192];
        match self.source.as_ref().map(|mut source| source.read(&mut buffer)) {
            Some(Ok(count @ 1..)) => append(&mut self.text, &buffer[..count], kept),
            _ => self.source = None,
        }
    }

    /// Reads on until the source ends or falls silent, since last words can arrive after the output has ended.
    pub fn finish(&mut self) -> String {
        let deadline = Instant::now() + Duration::from_millis(200);
        while let Some(source) = &self.source
            && let Some(left) = deadline.checked_duration_since(Instant::now())
            && ready(&[(source.as_fd(), PollFlags::POLLIN)], left).is_ok_and(|flags| !flags[0].is_empty())
        {
            self.read(KEPT_TEXT);
        }
        String::from_utf8_lossy(&self.text).trim().to_owned()
    }
}

fn append(text: &mut Vec<u8>, more: &[u8], kept: usize) {
    if text.len() > kept.saturating_mul(2) {
        text.drain(..text.len() - kept);
    }
    text.extend_from_slice(more);
}

pub struct Shell<'a> {
    /// The command's standard input and output. It does not block.
    pub socket: UnixStream,
    pub output: Vec<u8>,
    pub errors: Aside,
    pub terminal: Aside,
    /// How much of each kind of text to keep.
    pub kept: usize,
    /// How long the command may neither read nor write.
    pub patience: Duration,
    cancelled: &'a dyn Fn() -> bool,
}

impl<'a> Shell<'a> {
    pub fn new(
        socket: UnixStream,
        errors: File,
        patience: Duration,
        cancelled: &'a dyn Fn() -> bool,
    ) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        let (errors, terminal) = (Aside::new(Some(errors)), Aside::default());
        Ok(Shell { socket, output: Vec::new(), errors, terminal, kept: KEPT_TEXT, patience, cancelled })
    }

    /// Reads while it writes, so that a talkative command cannot block both sides.
    pub fn send(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            self.exchange(&mut bytes)?;
        }
        Ok(())
    }

    /// Waits for the command to say anything. The end of its output is an error.
    pub fn listen(&mut self) -> io::Result<()> {
        self.exchange(&mut &[][..])
    }

    /// The rest of the next line of output that has the marker in it. What came before is login noise.
    pub fn reply(&mut self, marker: &str) -> io::Result<String> {
        loop {
            match self.take_reply(marker) {
                Some(reply) => return Ok(reply),
                None => self.listen()?,
            }
        }
    }

    fn take_reply(&mut self, marker: &str) -> Option<String> {
        let start = self.output.windows(marker.len()).position(|window| window == marker.as_bytes())? + marker.len();
        let end = start + self.output[start..].iter().position(|&byte| byte == b'\n')?;
        let reply = String::from_utf8_lossy(&self.output[start..end]).trim().to_owned();
        self.output.drain(..=end);
        Some(reply)
    }

    /// All that the command has said, to explain a failure.
    pub fn complaints(&mut self) -> String {
        let output = String::from_utf8_lossy(&self.output).trim().to_owned();
        let parts = [self.errors.finish(), self.terminal.finish(), output];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
    }

    /// Waits until the command runs as the other user. The password is sent at a prompt, once, and nowhere else.
    /// A wrong or missing one is an error of kind `PermissionDenied`.
    pub fn escalate(&mut self, escalation: &Escalation) -> io::Result<()> {
        let refused =
            |how| io::Error::new(ErrorKind::PermissionDenied, format!("{how} {} password", escalation.method));
        let mut answered = false;
        while self.take_reply(&escalation.marker).is_none() {
            let at_terminal = asks(&self.terminal.text, escalation);
            if at_terminal || asks(&self.errors.text, escalation) || asks(&self.output, escalation) {
                let password = escalation.password.as_ref().ok_or_else(|| refused("Missing"))?;
                if std::mem::replace(&mut answered, true) {
                    return Err(refused("Incorrect"));
                }
                for text in [&mut self.terminal.text, &mut self.errors.text, &mut self.output] {
                    text.clear();
                }
                let line = format!("{password}\n");
                match self.terminal.source.as_ref().filter(|_| at_terminal) {
                    Some(mut terminal) => terminal.write_all(line.as_bytes())?,
                    None => self.send(line.as_bytes())?,
                }
            }
            if let Err(error) = self.listen() {
                let said = self.complaints().to_lowercase();
                let says = |phrases: &[&str]| phrases.iter().any(|phrase| said.contains(phrase));
                return Err(if answered && says(&["authentication fail", "incorrect password", "sorry, try again"]) {
                    refused("Incorrect")
                } else if says(&["password is required", "authentication required", "authentication is required"]) {
                    refused("Missing")
                } else {
                    error
                });
            }
        }
        Ok(())
    }

    fn exchange(&mut self, outgoing: &mut &[u8]) -> io::Result<()> {
        let wanted = if outgoing.is_empty() { PollFlags::POLLIN } else { PollFlags::POLLIN | PollFlags::POLLOUT };
        let started = Instant::now();
        let flags = loop {
            if (self.cancelled)() {
                return Err(ErrorKind::Interrupted.into());
            }
            let asides = [&self.errors, &self.terminal].into_iter().flat_map(|aside| &aside.source);
            let mut watched = vec![(self.socket.as_fd(), wanted)];
            watched.extend(asides.map(|source| (source.as_fd(), PollFlags::POLLIN)));
            let flags = ready(&watched, Duration::from_millis(100))?;
            if flags.iter().any(|flags| !flags.is_empty()) {
                break flags;
            }
            if started.elapsed() > self.patience {
                return Err(ErrorKind::TimedOut.into());
            }
        };
        let asides = [&mut self.errors, &mut self.terminal].into_iter().filter(|aside| aside.source.is_some());
        asides.zip(&flags[1..]).filter(|(_, flags)| !flags.is_empty()).for_each(|(aside, _)| aside.read(self.kept));
        let outcome = if !(flags[0] - PollFlags::POLLOUT).is_empty() {
            let mut buffer = [0; 8192];
            match self.socket.read(&mut buffer) {
                Ok(0) => Err(ErrorKind::UnexpectedEof.into()),
                read => read.map(|count| append(&mut self.output, &buffer[..count], self.kept)),
            }
        } else if flags[0].contains(PollFlags::POLLOUT) {
            self.socket.write(outgoing).map(|count| *outgoing = &outgoing[count..])
        } else {
            Ok(())
        };
        outcome.or_else(|error| match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::Interrupted => Ok(()),
            ErrorKind::ConnectionReset | ErrorKind::BrokenPipe => Err(ErrorKind::UnexpectedEof.into()),
            _ => Err(error),
        })
    }
}

/// Whether the text ends in a password prompt. One that we could not choose may be in any language, so it is known by
/// its shape: an unfinished line that ends in a colon, and is more than the "su:" that starts a complaint.
fn asks(text: &[u8], escalation: &Escalation) -> bool {
    let line = String::from_utf8_lossy(text.rsplit(|&byte| byte == b'\n').next().unwrap_or_default());
    let line = line.trim_end_matches(' ');
    let Some(words) = line.strip_suffix([':', '：']).map(|words| words.trim_end().to_lowercase()) else {
        return false;
    };
    match &escalation.prompt {
        // sudo-rs puts words of its own around it.
        Some(prompt) if escalation.method == "sudo" => line.contains(prompt.as_str()),
        Some(known) => known.lines().any(|prompt| words.ends_with(&prompt.trim_end_matches(':').to_lowercase())),
        None => !words.ends_with(escalation.method.as_str()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prompt_is_told_from_a_complaint() {
        let escalation = |method: &str, prompt: Option<&str>| Escalation {
            user: "app".into(),
            method: method.into(),
            command: String::new(),
            marker: String::new(),
            prompt: prompt.map(Into::into),
            password: None,
            terminal: false,
            single_use: false,
            timeout: 0,
        };
        let (sudo, su) = (escalation("sudo", Some("[key] password:")), escalation("su", None));
        for (text, method, is_prompt) in [
            ("A lecture.\n[key] password:", &sudo, true),
            ("[sudo: [key] password:] Password: ", &sudo, true),
            ("Password: ", &sudo, false),
            ("[key] password:\n", &sudo, false),
            ("Mot de passe : ", &su, true),
            ("密码：", &su, true),
            ("/bin/su: ", &su, false),
            ("su: these are the reasons:\n", &su, false),
        ] {
            assert_eq!(asks(text.as_bytes(), method), is_prompt, "{text:?}");
        }
    }
}
