//! A running module's line to the controller: files that come with the call, a file to send back, and progress.

use std::collections::VecDeque;
use std::fs::DirBuilder;
use std::io::{self, Cursor, ErrorKind, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::DirBuilderExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use ferrible_protocol::{Attachment, CHUNK, Frame, Kind, Wire};

static CURRENT: OnceLock<Link> = OnceLock::new();

/// The link of the call that this process serves. A module that was started on its own has one that leads nowhere.
pub fn current() -> &'static Link {
    CURRENT.get_or_init(Link::default)
}

#[derive(Default)]
pub struct Link {
    /// The socket to the session, and the call's id.
    session: Option<(UnixStream, u32)>,
    /// Held while a frame is written, so that threads do not mix theirs.
    sending: Mutex<()>,
    attachments: Vec<Attachment>,
    temp_dir: Option<PathBuf>,
    handed_over: AtomicBool,
}

impl Link {
    /// Makes this process's link, once, before the module runs.
    #[doc(hidden)]
    pub fn install(
        session: Option<(UnixStream, u32)>,
        attachments: Vec<Attachment>,
        temp_dir: Option<PathBuf>,
    ) -> &'static Link {
        CURRENT.get_or_init(|| Link { session, attachments, temp_dir, ..Link::default() })
    }

    /// How many files came with the call. They are numbered from 0, in the order that the action gave them.
    pub fn attachments(&self) -> usize {
        self.attachments.len()
    }

    pub fn size(&self, attachment: usize) -> io::Result<u64> {
        Ok(self.attachment(attachment)?.size)
    }

    /// A whole attachment. Use `pull` for one that may be large, or for several.
    pub fn read(&self, attachment: usize) -> io::Result<Vec<u8>> {
        let mut content = Vec::new();
        self.pull(&[attachment])?.next_file()?.read_to_end(&mut content)?;
        Ok(content)
    }

    /// Asks for these attachments in one round trip, or in none if they are small enough to have come with the request.
    pub fn pull(&self, attachments: &[usize]) -> io::Result<Pull<'_>> {
        let mut wanted = Vec::new();
        let mut files = VecDeque::new();
        for &number in attachments {
            let inline = self.attachment(number)?.inline.as_deref();
            wanted.extend(inline.is_none().then_some(number as u64));
            files.push_back(inline);
        }
        // In batches, since a frame's size is bounded.
        for batch in wanted.chunks(CHUNK) {
            self.send(Kind::Want, batch.to_vec().encode())?;
        }
        Ok(Pull { link: self, files, inline: &[], chunk: Cursor::default(), streaming: false })
    }

    /// What is written here goes to the file that the action opened on the controller.
    pub fn download(&self) -> impl Write + '_ {
        Download(self)
    }

    /// Shows the operator a line while the module still runs.
    pub fn progress(&self, line: &str) {
        // Nobody may be listening, which is no reason to fail.
        let _ = self.send(Kind::Progress, line[..line.floor_char_boundary(4096)].into());
    }

    /// A private folder, which the session removes when the call ends, however it ends.
    /// It is an error of kind `Unsupported` when there is no session.
    pub fn temp_dir(&self) -> io::Result<PathBuf> {
        let folder = self.temp_dir.clone().ok_or_else(no_session)?;
        match DirBuilder::new().mode(0o700).create(&folder) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
            _ => Ok(folder),
        }
    }

    /// Names a temporary file outside `temp_dir`, for the session to remove if the module is killed or crashes.
    pub fn remove_if_killed(&self, file: &Path) {
        if let Ok(file) = std::path::absolute(file) {
            let _ = self.send(Kind::Litter, file.as_os_str().as_bytes().into());
        }
    }

    /// For a built-in module that has a twin in the binary with the heavy parts: fail with the error that this returns,
    /// before changing anything, and the call runs again there.
    pub fn hand_over(&self) -> io::Error {
        self.handed_over.store(true, Ordering::Relaxed);
        io::Error::new(ErrorKind::Unsupported, "this call needs the ferrible-extra binary")
    }

    #[doc(hidden)]
    pub fn handed_over(&self) -> bool {
        self.handed_over.load(Ordering::Relaxed)
    }

    fn attachment(&self, number: usize) -> io::Result<&Attachment> {
        let missing = || io::Error::new(ErrorKind::NotFound, format!("the call has no attachment number {number}"));
        self.attachments.get(number).ok_or_else(missing)
    }

    fn send(&self, kind: Kind, body: Vec<u8>) -> io::Result<()> {
        let (socket, id) = self.session.as_ref().ok_or_else(no_session)?;
        let _turn = self.sending.lock().unwrap_or_else(PoisonError::into_inner);
        Frame::new(kind, *id, body).write(socket)
    }

    fn receive(&self) -> io::Result<Frame> {
        let (socket, _) = self.session.as_ref().ok_or_else(no_session)?;
        Frame::read(socket).map_err(|_| io::Error::other("the controller stopped sending the file"))
    }
}

fn no_session() -> io::Error {
    io::Error::new(ErrorKind::Unsupported, "the module runs on its own, with no link to a controller")
}

/// Attachments on their way, in the order that they were asked for. Reading it reads the current one.
pub struct Pull<'a> {
    link: &'a Link,
    /// The content of each file to come, or nothing for one that is streamed.
    files: VecDeque<Option<&'a [u8]>>,
    inline: &'a [u8],
    chunk: Cursor<Vec<u8>>,
    streaming: bool,
}

impl Pull<'_> {
    /// Moves on to the next attachment, past whatever is unread of the last.
    pub fn next_file(&mut self) -> io::Result<&mut Self> {
        io::copy(self, &mut io::sink())?;
        let next = self.files.pop_front().ok_or_else(|| io::Error::other("no more attachments were asked for"))?;
        (self.inline, self.streaming) = (next.unwrap_or_default(), next.is_none());
        Ok(self)
    }
}

impl io::BufRead for Pull<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.streaming && self.chunk.fill_buf()?.is_empty() {
            self.streaming = false;
            let frame = self.link.receive()?;
            // Each frame takes a place in the controller's window.
            self.link.send(Kind::Credit, Vec::new())?;
            match frame.kind {
                Kind::Chunk => (self.chunk, self.streaming) = (Cursor::new(frame.body), true),
                _ if frame.body.is_empty() => {}
                _ => return Err(io::Error::other(frame.text())),
            }
        }
        if self.streaming { self.chunk.fill_buf() } else { Ok(self.inline) }
    }

    fn consume(&mut self, count: usize) {
        if self.streaming { self.chunk.consume(count) } else { self.inline.consume(count) }
    }
}

impl Read for Pull<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = io::BufRead::fill_buf(self)?.read(buffer)?;
        io::BufRead::consume(self, count);
        Ok(count)
    }
}

impl Drop for Pull<'_> {
    /// What was asked for still arrives, and a later pull must not take it for its own.
    fn drop(&mut self) {
        let unread = self.streaming || self.files.contains(&None);
        if unread && self.link.send(Kind::Enough, Vec::new()).is_ok() {
            // The controller stops sending, and says so in the same way.
            while self.link.receive().is_ok_and(|frame| frame.kind != Kind::Enough) {
                let _ = self.link.send(Kind::Credit, Vec::new());
            }
        }
    }
}

struct Download<'a>(&'a Link);

impl Write for Download<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let chunk = &bytes[..bytes.len().min(CHUNK)];
        self.0.send(Kind::Chunk, chunk.into()).map(|()| chunk.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl crate::Module {
    /// This call's line to the controller.
    pub fn link(&self) -> &'static Link {
        current()
    }
}
