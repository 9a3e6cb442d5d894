//! What the session does with each frame, and how it starts and ends calls.

use std::io;
use std::os::unix::ffi::OsStringExt;
use std::time::{Duration, Instant};

use ferrible_protocol::{Blob, Escalation, Frame, Kind, Request, Setup, Store, Wire};
use ferrible_sdk::Definition;

use super::child::Child;
use super::job::Leaving;
use super::pipe::Pipe;
use super::relay::Relay;
use super::{Session, freshness};
use crate::call;

impl Session<'_> {
    pub(super) fn handle_upstream(&mut self, frame: Frame) -> io::Result<()> {
        match frame.kind {
            Kind::Heartbeat => {}
            Kind::Setup => self.storage.set_up(Setup::decode(&frame.body)?),
            Kind::Request => self.lanes.push(frame.id, Request::decode(&frame.body)?),
            Kind::Cancel => self.stop(frame.id),
            Kind::Store => self.receive_program(&Store::decode(&frame.body)?),
            _ => self.pass_down(frame),
        }
        Ok(())
    }

    fn pass_down(&mut self, frame: Frame) {
        let job = self.jobs.iter_mut().find(|job| job.id == frame.id).map(|job| &mut job.pipe);
        let relay = self.relays.iter_mut().find(|relay| relay.calls.contains(&frame.id)).map(|relay| &mut relay.pipe);
        if let Some(pipe) = job.or(relay) {
            pipe.send(frame);
        }
    }

    pub(super) fn read_job(&mut self, index: usize) {
        let id = self.jobs[index].id;
        let Ok(frames) = self.jobs[index].pipe.receive(&mut self.scratch) else {
            let message = self.jobs.remove(index).crashed();
            return self.answer(Frame::new(Kind::Failure, id, message));
        };
        for frame in frames {
            let Some(job) = self.jobs.get_mut(index).filter(|job| job.id == id) else { return };
            match frame.kind {
                Kind::Litter => job.note_litter(&frame),
                Kind::Panic => self.fail(id, frame.text()),
                kind if kind.ends_call() => {
                    let job = self.jobs.remove(index);
                    if self.storage.setup.is_become && freshness::of_rules() != self.rules {
                        self.upstream.send(Frame::empty(Kind::Retire, 0));
                    }
                    self.answer(frame);
                    // The result need not wait for the tidying. A broken pipe is noticed in the next turn.
                    let _ = self.upstream.flush();
                    self.leaving.push(job.finish());
                }
                _ => self.pass_up(frame),
            }
        }
    }

    pub(super) fn read_relay(&mut self, index: usize) {
        let Ok(frames) = self.relays[index].pipe.receive(&mut self.scratch) else { return self.drop_relay(index) };
        for frame in frames {
            let relay = &mut self.relays[index];
            match frame.kind {
                Kind::Retire | Kind::Goodbye => relay.retired = true,
                _ if !relay.calls.contains(&frame.id) => {}
                kind if kind.ends_call() => self.answer(frame),
                _ => self.pass_up(frame),
            }
        }
    }

    fn drop_relay(&mut self, index: usize) {
        let relay = self.relays.remove(index);
        self.leaving.push(Leaving::process(relay.pid));
        for id in relay.calls {
            let message = format!("The session of the user {} ended in the middle of the task.", relay.escalation.user);
            self.answer(Frame::new(Kind::Failure, id, message));
        }
    }

    fn pass_up(&mut self, frame: Frame) {
        let id = frame.id;
        if matches!(frame.kind, Kind::Need | Kind::Want) {
            self.upstream.widen();
        }
        if frame.kind != Kind::Need {
            self.upstream.send(frame);
        } else if let Err(error) = Blob::decode(&frame.body).and_then(|blob| self.need(id, blob)) {
            self.fail(id, format!("Cannot put the program on the host: {error}"));
        }
    }

    fn need(&mut self, id: u32, blob: Blob) -> io::Result<()> {
        let path = self.storage.path_of(&blob)?;
        if !path.exists() {
            if !self.storage.needs.iter().any(|(_, wanted)| *wanted == blob) {
                self.upstream.send(Frame::new(Kind::Need, id, blob.encode()));
            }
            self.storage.needs.push((id, blob));
        } else if self.jobs.iter().any(|job| job.id == id) {
            self.pass_down(Frame::new(Kind::Stored, id, path.into_os_string().into_vec()));
        } else {
            let store = Store { blob, packed: false, content: std::fs::read(path)? };
            self.pass_down(Frame::new(Kind::Store, id, store.encode()));
        }
        Ok(())
    }

    fn receive_program(&mut self, store: &Store) {
        let stored = self.storage.store(store).map_err(|error| error.to_string());
        let waiting: Vec<_> = self.storage.needs.extract_if(.., |(_, blob)| *blob == store.blob).collect();
        for (id, blob) in waiting {
            if let Err(error) = stored.clone().and_then(|()| self.need(id, blob).map_err(|error| error.to_string())) {
                self.fail(id, format!("Cannot put the program on the host: {error}"));
            }
        }
    }

    pub(super) fn enforce_deadlines(&mut self) {
        let passed = |deadline: Option<Instant>| deadline.is_some_and(|deadline| deadline <= Instant::now());
        while let Some(id) = self.jobs.iter().find(|job| passed(job.deadline)).map(|job| job.id) {
            self.stop(id);
            self.upstream.send(Frame::empty(Kind::TimedOut, id));
        }
        while let Some(index) = self.relays.iter().position(|relay| passed(relay.deadline())) {
            self.drop_relay(index);
        }
    }

    /// Starts the calls whose turn has come.
    pub(super) fn schedule(&mut self) {
        self.relays.iter_mut().filter(|relay| relay.retired && relay.calls.is_empty()).for_each(Relay::close);
        while let Some((id, mut request)) = self.lanes.next(|request| clear_the_way(&mut self.relays, request)) {
            let started = match request.escalation.take() {
                Some(escalation) => self.relay(id, &request, &escalation),
                None => {
                    self.start_job(id, &request).map_err(|error| format!("Cannot start the module: {}", advise(&error)))
                }
            };
            if let Err(message) = started {
                self.answer(Frame::new(Kind::Failure, id, message));
            }
        }
    }

    fn start_job(&mut self, id: u32, request: &Request) -> io::Result<()> {
        let temp_dir = self.storage.folder()?.join(id.to_string());
        let child = self.spare.take().filter(Child::is_alive).map_or_else(|| self.fork(), Ok)?;
        self.jobs.push(child.start(id, request, temp_dir));
        // The kernel expects whoever wakes another to sleep, and has queued the child behind this process.
        std::thread::sleep(Duration::from_micros(1));
        call::find(self.modules, &request.module).map(Definition::shared_spec);
        // If this fails, the next call tries again, and says why.
        self.spare = self.fork().ok();
        Ok(())
    }

    fn fork(&self) -> io::Result<Child> {
        let pipes = self.jobs.iter().map(|job| &job.pipe).chain([&self.upstream]);
        let others = self.relays.iter().flat_map(Relay::descriptors).chain(self.storage.descriptors());
        Child::fork(self.modules, pipes.flat_map(Pipe::descriptors).chain(others))
    }

    fn relay(&mut self, id: u32, request: &Request, escalation: &Escalation) -> Result<(), String> {
        let mut open = self.relays.iter().position(|relay| !relay.retired && relay.escalation == *escalation);
        if let Some(stale) = open.take_if(|&mut index| self.relays[index].logins != freshness::of_logins()) {
            self.relays[stale].retired = true;
        }
        if open.is_none() {
            let relay = self.start_relay(escalation)?;
            self.relays.push(relay);
        }
        let index = open.unwrap_or(self.relays.len() - 1);
        let relay = &mut self.relays[index];
        relay.retired = escalation.single_use;
        relay.calls.push(id);
        relay.pipe.send(Frame::new(Kind::Request, id, request.encode()));
        Ok(())
    }

    /// A terminal is given only where it is demanded: sudo then runs two more processes, and commands could prompt on it.
    fn start_relay(&mut self, escalation: &Escalation) -> Result<Relay, String> {
        // The controller hears nothing more until this is over.
        self.upstream.send(Frame::empty(Kind::Heartbeat, 0));
        let _ = self.upstream.flush();
        let terminal = escalation.terminal || self.needs_terminal;
        Relay::start(escalation, terminal, &self.storage).or_else(|refused| {
            self.leaving.extend(refused.process.map(Leaving::process));
            if terminal || !refused.wants_terminal {
                return Err(refused.message);
            }
            self.needs_terminal = true;
            self.start_relay(escalation)
        })
    }

    fn answer(&mut self, frame: Frame) {
        self.forget(frame.id);
        self.upstream.send(frame);
    }

    fn fail(&mut self, id: u32, message: String) {
        self.stop(id);
        self.upstream.send(Frame::new(Kind::Failure, id, message));
    }

    fn stop(&mut self, id: u32) {
        match self.jobs.iter().position(|job| job.id == id) {
            Some(index) => self.leaving.push(self.jobs.remove(index).stop()),
            None => self.pass_down(Frame::empty(Kind::Cancel, id)),
        }
        self.forget(id);
    }

    fn forget(&mut self, id: u32) {
        self.lanes.end(id);
        self.relays.iter_mut().for_each(|relay| relay.calls.retain(|&call| call != id));
        let needs = &mut self.storage.needs;
        if let Some(index) = needs.iter().position(|&(call, _)| call == id) {
            let (_, blob) = needs.remove(index);
            // If this call was the one that asked, no answer may come, and the next in line has to ask.
            if let Some(next) = needs.iter().position(|(_, wanted)| *wanted == blob).filter(|&next| next >= index) {
                self.upstream.send(Frame::new(Kind::Need, needs[next].0, blob.encode()));
            }
        }
    }
}

/// Closes the idle become sessions that would hinder the request. Returns whether they have all gone.
fn clear_the_way(relays: &mut [Relay], request: &Request) -> bool {
    let hindering = relays.iter_mut().filter(|relay| relay.calls.is_empty() && relay.is_in_the_way_of(request));
    hindering.map(Relay::close).count() == 0
}

fn advise(error: &io::Error) -> String {
    let advice = match error.raw_os_error() {
        Some(libc::EAGAIN) => ". Raise the user's limit on processes (nproc) on the host.",
        Some(libc::EMFILE) => ". Raise the user's limit on open files (nofile) on the host.",
        _ => "",
    };
    format!("{error}{advice}")
}
