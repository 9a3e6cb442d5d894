//! The one way to standard output and standard error.

mod color;
mod log;
mod printable;
mod prompt;

use std::io::{self, Write};
use std::sync::OnceLock;

use ferrible_config::{Config, settings};
use ferrible_value::notice::{Level, Notice};
use ferrible_value::{Error, Result};
use foldhash::HashSet;
use parking_lot::Mutex;
use unicode_width::UnicodeWidthStr;

pub use color::Color;
use color::Palette;
use log::Log;
pub use printable::printable;

use crate::errors;

/// Output is written when this much has gathered, or on `flush`.
const BUFFER_BYTES: usize = 64 * 1024;
const MIN_COLUMNS: usize = 79;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Out,
    Err,
}

/// Its default has no colour and no log, for errors in the settings themselves.
#[derive(Default)]
pub struct Screen {
    state: Mutex<State>,
    palette: Palette,
    log: Option<Log>,
    hides_deprecations: bool,
    verbose_to_stderr: bool,
}

#[derive(Default)]
struct State {
    pending: Vec<u8>,
    /// Why standard output takes no more.
    failure: Option<io::ErrorKind>,
    /// Warnings and errors, which are shown once each.
    shown: HashSet<String>,
    /// Lines that stay below the rest, and how many of them are on the terminal now.
    status: Vec<String>,
    status_rows: usize,
    is_prompting: bool,
}

impl Screen {
    pub fn new(config: &Config) -> Result<Screen> {
        let mut screen = Screen {
            palette: Palette::new(config)?,
            hides_deprecations: !config.get(&settings::DEPRECATION_WARNINGS),
            verbose_to_stderr: config.get(&settings::VERBOSE_TO_STDERR),
            ..Screen::default()
        };
        if let Some(path) = config.get(&settings::DEFAULT_LOG_PATH) {
            match Log::open(&path) {
                Ok(log) => screen.log = Some(log),
                Err(error) => screen.warn(format!("The log file '{}' cannot be written: {error}", path.display())),
            }
        }
        Ok(screen)
    }

    /// Shows text and ends its line.
    pub fn print(&self, text: &str) {
        self.show(Stream::Out, text, None);
    }

    pub fn show(&self, stream: Stream, text: &str, color: impl Into<Option<Color>>) {
        let (text, color) = (printable(text), color.into());
        let line = text.strip_suffix('\n').unwrap_or(&text);
        self.write_line(stream, &self.paint(line, color));
        if let Some(log) = &self.log {
            log.record(&text, color);
        }
    }

    /// Shows pieces in their own colours, and ends the line.
    pub fn show_pieces<S: AsRef<str>>(&self, pieces: &[(S, Option<Color>)]) {
        let shown = |with_color: bool| {
            let pieces = pieces
                .iter()
                .map(|(text, color)| self.paint(&printable(text.as_ref()), color.filter(|_| with_color)).into_owned());
            pieces.collect::<String>()
        };
        let painted = shown(true);
        self.write_line(Stream::Out, painted.strip_suffix('\n').unwrap_or(&painted));
        if let Some(log) = &self.log {
            log.record(&shown(false), None);
        }
    }

    /// Writes data as it is, and not to the log: a decrypted file, say, or a document for a program to read.
    pub fn write(&self, bytes: &[u8]) {
        let mut state = self.state.lock();
        state.pending.extend_from_slice(bytes);
        if state.pending.len() >= BUFFER_BYTES {
            self.drain(&mut state, &[]);
        }
    }

    pub fn banner(&self, title: &str) {
        let title = printable(title.trim());
        let stars = self.columns().saturating_sub(title.width()).max(3);
        self.print(&format!("\n{title} {}", "*".repeat(stars)));
    }

    pub fn warn(&self, message: impl ToString) {
        self.notice(&Notice { level: Level::Warning, message: message.to_string(), origin: None });
    }

    pub fn notice(&self, notice: &Notice) {
        let Notice { level, message, origin } = notice;
        match level {
            Level::Progress => self.show(Stream::Err, message, None),
            Level::Verbose(_) => {
                self.show(if self.verbose_to_stderr { Stream::Err } else { Stream::Out }, message, Color::Verbose);
                self.flush();
            }
            Level::Warning => {
                self.once(Stream::Err, "WARNING", &errors::with_source(message, *origin, None), Color::Warn)
            }
            Level::Deprecation { .. } if self.hides_deprecations => {}
            Level::Deprecation { removal } => {
                self.warn(
                    "Deprecation warnings can be disabled by setting `deprecation_warnings=False` in ansible.cfg.",
                );
                let stop = if message.ends_with(['.', '!', '?']) { "" } else { "." };
                let when = removal.as_ref().map_or_else(|| "in the future".into(), |removal| format!("from {removal}"));
                let message = format!("{message}{stop} This feature will be removed {when}.");
                self.once(
                    Stream::Err,
                    "DEPRECATION WARNING",
                    &errors::with_source(&message, *origin, None),
                    Color::Deprecate,
                );
            }
        }
    }

    /// Shows an error with its causes and their source lines.
    pub fn error(&self, stream: Stream, error: &Error) {
        self.once(stream, "ERROR", &errors::describe(error), Color::Error);
    }

    pub fn flush(&self) {
        let mut state = self.state.lock();
        if !state.pending.is_empty() {
            self.drain(&mut state, &[]);
        }
    }

    /// Why standard output stopped taking text, if it has. Later output is dropped.
    pub fn failure(&self) -> Option<io::ErrorKind> {
        self.state.lock().failure
    }

    /// The width of a banner.
    pub fn columns(&self) -> usize {
        static COLUMNS: OnceLock<usize> = OnceLock::new();
        *COLUMNS
            .get_or_init(|| self.terminal_size().map_or(0, |(columns, _)| columns.saturating_sub(1)).max(MIN_COLUMNS))
    }

    pub fn has_color(&self) -> bool {
        self.palette.code(Color::Ok).is_some()
    }

    /// Whether text that was shown can be taken back.
    pub(crate) fn is_live(&self) -> bool {
        color::is_capable_terminal() && self.terminal_size().is_some()
    }

    /// Columns and rows.
    pub(crate) fn terminal_size(&self) -> Option<(usize, usize)> {
        terminal_size::terminal_size_of(io::stdout()).map(|(columns, rows)| (columns.0.into(), rows.0.into()))
    }

    /// Replaces the lines below the output. Each must fit the terminal's width.
    pub(crate) fn set_status(&self, lines: &[String]) {
        let lines: Vec<_> = lines.iter().map(|line| self.paint(line, Some(Color::Debug)).into_owned()).collect();
        let mut state = self.state.lock();
        if state.status != lines {
            state.status = lines;
            self.drain(&mut state, &[]);
        }
    }

    fn once(&self, stream: Stream, label: &str, message: &str, color: Color) {
        let message = message.trim();
        let text = format!("[{label}]: {message}{}", if message.contains('\n') { "\n\n" } else { "" });
        if self.state.lock().shown.insert(text.clone()) {
            self.show(stream, &text, color);
        }
    }

    fn paint<'a>(&self, text: &'a str, color: Option<Color>) -> std::borrow::Cow<'a, str> {
        match color.and_then(|color| self.palette.code(color)) {
            Some(code) => {
                text.split('\n').map(|line| format!("\x1b[{code}m{line}\x1b[0m")).collect::<Vec<_>>().join("\n").into()
            }
            None => text.into(),
        }
    }

    fn write_line(&self, stream: Stream, line: &str) {
        let mut state = self.state.lock();
        if stream == Stream::Err {
            return self.drain(&mut state, format!("{line}\n").as_bytes());
        }
        state.pending.extend_from_slice(line.as_bytes());
        state.pending.push(b'\n');
        if state.pending.len() >= BUFFER_BYTES {
            self.drain(&mut state, &[]);
        }
    }

    /// Writes what is pending, then `to_stderr`, above the status lines.
    fn drain(&self, state: &mut State, to_stderr: &[u8]) {
        let mut bytes = std::mem::take(&mut state.pending);
        if state.status_rows > 0 {
            bytes.splice(..0, format!("\r\x1b[{}A\x1b[J", state.status_rows).bytes());
        }
        if !to_stderr.is_empty() {
            state.send(&bytes);
            bytes.clear();
            let _ = io::stderr().write_all(to_stderr);
        }
        state.status_rows = if state.is_prompting { 0 } else { state.status.len() };
        bytes.extend(state.status[..state.status_rows].iter().flat_map(|line| line.bytes().chain([b'\n'])));
        state.send(&bytes);
        bytes.clear();
        state.pending = bytes;
    }
}

impl State {
    fn send(&mut self, bytes: &[u8]) {
        if self.failure.is_some() || bytes.is_empty() {
            return;
        }
        let mut out = io::stdout().lock();
        if let Err(error) = out.write_all(bytes).and_then(|()| out.flush()) {
            self.failure = Some(error.kind());
        }
    }
}
