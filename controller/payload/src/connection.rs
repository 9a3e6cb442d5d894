//! One pipe to a host's session. A thread always reads it and sending never blocks, so the two ends cannot deadlock.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::net::Shutdown;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use ferrible_protocol::{Aside, Frame, HEARTBEAT, Inbox, Kind, Outbox, PollFlags, Store, WINDOW, Wire, ready};
use ferrible_transport::{Login, Process};
use parking_lot::{Condvar, Mutex};

use crate::mailbox::Mailbox;
use crate::{Artifact, Failure, Platform};

/// How long a host may say nothing before it counts as unreachable.
const SILENCE: Duration = Duration::from_secs(40);
/// How long a session may take to stop its commands and clean up.
pub(crate) const FAREWELL: Duration = Duration::from_secs(5);

pub(crate) struct Connection {
    pub platform: &'static Platform,
    name: &'static str,
    remote: bool,
    socket: UnixStream,
    outgoing: Mutex<Outgoing>,
    drained: Condvar,
    state: Mutex<State>,
    ended: Condvar,
    ids: AtomicU32,
}

#[derive(Default)]
struct Outgoing {
    outbox: Outbox,
    /// Whether a thread is waiting to write what the pipe would not take at once.
    flushing: bool,
}

#[derive(Default)]
struct State {
    calls: HashMap<u32, Pending>,
    /// Why no more calls are taken.
    refusal: Option<Failure>,
    ended: bool,
}

/// A call that has not ended.
pub(crate) struct Pending {
    pub mailbox: Arc<Mailbox>,
    pub attachments: usize,
    pub download: Option<Arc<File>>,
    /// What the host may ask for, once.
    pub supply: Option<Supply>,
}

pub(crate) enum Supply {
    Extra,
    Artifact(Arc<Artifact>),
}

impl Connection {
    pub fn start(
        login: &Login,
        platform: &'static Platform,
        socket: UnixStream,
        mut errors: Aside,
        mut process: Box<dyn Process>,
    ) -> io::Result<Arc<Connection>> {
        let connection = Arc::new(Connection {
            platform,
            name: login.connection,
            remote: login.transport().is_remote(),
            socket,
            outgoing: Mutex::default(),
            drained: Condvar::new(),
            state: Mutex::default(),
            ended: Condvar::new(),
            ids: AtomicU32::new(1),
        });
        // The session says nothing while it waits for a become prompt.
        let silence = SILENCE.max(Duration::from_secs(login.timeout.saturating_add(20)));
        let reader = Arc::clone(&connection);
        std::thread::Builder::new().name("connection".into()).stack_size(256 << 10).spawn(move || {
            let outcome = reader.read(&mut errors, silence);
            let reason = match &outcome {
                Ok(()) => "the session was stopped on the host".into(),
                Err(error) if error.kind() == ErrorKind::TimedOut => {
                    format!("no answer for {} seconds", silence.as_secs())
                }
                Err(error) if error.kind() == ErrorKind::InvalidData => error.to_string(),
                Err(_) => Some(errors.finish()).filter(|said| !said.is_empty()).unwrap_or("it was closed".into()),
            };
            if outcome.is_err() && reader.is_open() {
                // Ctrl-C reaches ssh as soon as it reaches us. Let `interrupt` give the true reason first.
                std::thread::sleep(Duration::from_millis(100));
            }
            reader.close(Failure::Unreachable(format!("Lost the {} connection to the host: {reason}", reader.name)));
            reader.state.lock().ended = true;
            reader.ended.notify_all();
            if outcome.is_ok() {
                process.wait(FAREWELL);
            }
        })?;
        Ok(connection)
    }

    pub fn is_open(&self) -> bool {
        self.state.lock().refusal.is_none()
    }

    /// Gives the call an id. Its outcome will arrive in its mailbox, whatever happens.
    pub fn register(&self, pending: Pending) -> u32 {
        let id = self.new_id();
        let mut state = self.state.lock();
        match state.refusal.clone() {
            Some(failure) => drop(pending.mailbox.post(|mail| mail.outcomes.insert(id, Err(failure)))),
            None => drop(state.calls.insert(id, pending)),
        }
        id
    }

    pub fn new_id(&self) -> u32 {
        self.ids.fetch_add(1, Ordering::Relaxed)
    }

    pub fn cancel(self: &Arc<Self>, id: u32) {
        if self.state.lock().calls.remove(&id).is_some() {
            self.send(Frame::empty(Kind::Cancel, id));
        }
    }

    pub fn send(self: &Arc<Self>, frame: Frame) {
        let mut outgoing = self.outgoing.lock();
        outgoing.outbox.push(frame);
        if !outgoing.flushing && self.flush(&mut outgoing) {
            let writer = Arc::clone(self);
            let thread = std::thread::Builder::new().name("flush".into()).stack_size(128 << 10);
            outgoing.flushing = true;
            if thread.spawn(move || writer.flush_all()).is_err() {
                drop(outgoing);
                self.close(Failure::failed(
                    "Cannot start a thread. Raise the process limit (ulimit -u), or lower forks.",
                ));
            }
        }
    }

    /// Holds an upload back while much is unsent, since a host's word that it has read something may be false.
    pub fn wait_for_room(&self) {
        self.drained.wait_while(&mut self.outgoing.lock(), |outgoing| outgoing.outbox.waiting() > WINDOW);
    }

    /// Returns whether anything is left. The reader is the one to report a broken pipe.
    fn flush(&self, outgoing: &mut Outgoing) -> bool {
        if outgoing.outbox.flush(&self.socket).is_err() {
            outgoing.outbox = Outbox::default();
        }
        self.drained.notify_all();
        outgoing.outbox.waiting() > 0
    }

    fn flush_all(&self) {
        loop {
            let _ = ready(&[(self.socket.as_fd(), PollFlags::POLLOUT)], Duration::from_millis(250));
            let mut outgoing = self.outgoing.lock();
            outgoing.flushing = self.flush(&mut outgoing);
            if !outgoing.flushing {
                return;
            }
        }
    }

    /// Fails every call, and ends the session's input, at which it stops its commands and cleans up.
    pub fn close(&self, reason: Failure) {
        let mut state = self.state.lock();
        let reason = state.refusal.get_or_insert(reason).clone();
        for (id, pending) in state.calls.drain() {
            pending.mailbox.post(|mail| mail.outcomes.insert(id, Err(reason.clone())));
        }
        let _ = self.socket.shutdown(Shutdown::Write);
    }

    pub fn wait_until_ended(&self, deadline: Instant) {
        self.ended.wait_while_until(&mut self.state.lock(), |state| !state.ended, deadline);
    }

    /// Returns when the session says goodbye.
    fn read(self: &Arc<Self>, errors: &mut Aside, silence: Duration) -> io::Result<()> {
        let (mut inbox, mut scratch) = (Inbox::default(), vec![0; 64 << 10]);
        // Silence is counted in beats, so that time for which the controller was suspended does not count.
        let (mut last_beat, mut quiet) = (Instant::now(), Duration::ZERO);
        loop {
            let mut watched = vec![(self.socket.as_fd(), PollFlags::POLLIN)];
            watched.extend(errors.source.iter().map(|source| (source.as_fd(), PollFlags::POLLIN)));
            let flags = ready(&watched, HEARTBEAT.saturating_sub(last_beat.elapsed()))?;
            if flags.get(1).is_some_and(|flags| !flags.is_empty()) {
                errors.read(4096);
            }
            if !flags[0].is_empty() {
                quiet = Duration::ZERO;
                for frame in inbox.receive(&self.socket, &mut scratch)? {
                    match frame.kind {
                        Kind::Goodbye => return Ok(()),
                        _ => self.deliver(frame)?,
                    }
                }
            }
            if last_beat.elapsed() >= HEARTBEAT {
                (last_beat, quiet) = (Instant::now(), quiet + HEARTBEAT);
                if quiet > silence {
                    return Err(ErrorKind::TimedOut.into());
                }
                self.send(Frame::empty(Kind::Heartbeat, 0));
            }
        }
    }

    fn deliver(self: &Arc<Self>, frame: Frame) -> io::Result<()> {
        let id = frame.id;
        let mut state = self.state.lock();
        // Frames can cross a cancel on the way.
        let Some(pending) = state.calls.get_mut(&id) else { return Ok(()) };
        let mailbox = Arc::clone(&pending.mailbox);
        let unasked = || io::Error::new(ErrorKind::InvalidData, "the host sent what nobody asked for");
        match frame.kind {
            kind if kind.ends_call() => {
                state.calls.remove(&id);
                mailbox.post(|mail| mail.outcomes.insert(id, Ok(frame)));
            }
            Kind::Progress => mailbox.post(|mail| mail.add_progress(frame.text())),
            Kind::Credit => mailbox.post(|mail| mail.demand_of(id).credits += 1),
            Kind::Enough => mailbox.post(|mail| mail.demand_of(id).enough = true),
            Kind::Want => {
                let wanted = Vec::<u64>::decode(&frame.body)?.into_iter().map(|number| number as usize);
                let waiting = mailbox.post(|mail| {
                    mail.demand_of(id).wanted.extend(wanted);
                    mail.demand.wanted.len()
                });
                if waiting > 2 * pending.attachments {
                    return Err(unasked());
                }
            }
            Kind::Chunk => {
                let file = pending.download.clone().ok_or_else(unasked)?;
                drop(state);
                if let Err(error) = file.as_ref().write_all(&frame.body) {
                    self.cancel(id);
                    let failure = Failure::Failed(format!("Cannot write the fetched file: {error}"));
                    mailbox.post(|mail| mail.outcomes.insert(id, Err(failure)));
                }
            }
            Kind::Need => {
                let supply = pending.supply.take().ok_or_else(unasked)?;
                drop(state);
                self.send(Frame::new(Kind::Store, id, self.store(&supply)));
            }
            _ => return Err(unasked()),
        }
        Ok(())
    }

    fn store(&self, supply: &Supply) -> Vec<u8> {
        match supply {
            Supply::Artifact(artifact) => artifact.store(self.remote),
            Supply::Extra => {
                let extra = &self.platform.extra;
                Store { blob: extra.blob(), packed: true, content: extra.gzipped() }.encode()
            }
        }
    }
}
