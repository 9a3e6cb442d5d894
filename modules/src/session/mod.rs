//! The session: serves requests on its standard input and output, until they end.
//!
//! It has one thread, so that it can fork, and nothing that it does waits for a peer.

mod child;
mod freshness;
mod job;
mod lanes;
mod pipe;
mod relay;
mod route;
mod storage;

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use ferrible_protocol::{Frame, HEARTBEAT, Kind, ready};
use ferrible_sdk::Definition;

use self::child::Child;
pub use self::job::describe_crash;
use self::job::{Job, Leaving};
use self::lanes::Lanes;
use self::pipe::Pipe;
use self::relay::Relay;
use self::storage::Storage;
use crate::sys;

/// How long the controller may say nothing. Stopping a command half-way does harm, so this outlasts a short outage.
const SILENCE: Duration = Duration::from_secs(300);
/// Children are not read while this much waits to go up.
const BACKLOG: usize = 1 << 20;
/// How often to look whether a stopped child has gone.
const LOOK_AGAIN: Duration = Duration::from_millis(10);

struct Session<'a> {
    modules: &'a [Definition],
    upstream: Pipe,
    storage: Storage,
    lanes: Lanes,
    jobs: Vec<Job>,
    /// The child for the next call. A session that only relays never has one.
    spare: Option<Child>,
    relays: Vec<Relay>,
    leaving: Vec<Leaving>,
    /// The state of the sudoers files that only root can see, when this session began.
    rules: u64,
    /// Whether `become` has turned out to need a terminal on this host.
    needs_terminal: bool,
    scratch: Vec<u8>,
}

/// `folder` is the one that the shell made for the binary, or empty.
pub fn serve(modules: &[Definition], marker: &OsStr, folder: &Path) -> io::Result<ExitCode> {
    sys::catch_stop_signals();
    let storage = Storage::new(folder)?;
    let (input, output) = crate::call::take_standard_streams()?;
    let mut output = File::from(output);
    output.write_all(format!("\n{} ready\n", marker.display()).as_bytes())?;
    let mut session = Session {
        modules,
        upstream: Pipe::new(input.into(), Some(output))?,
        storage,
        lanes: Lanes::default(),
        jobs: Vec::new(),
        spare: None,
        relays: Vec::new(),
        leaving: Vec::new(),
        rules: freshness::of_rules(),
        needs_terminal: false,
        scratch: vec![0; 256 << 10],
    };
    // However it ends, the controller has gone or has asked for it.
    let _ = session.run();
    session.finish();
    Ok(ExitCode::SUCCESS)
}

impl Session<'_> {
    fn run(&mut self) -> io::Result<()> {
        // Silence is counted in beats, so that time for which the host was suspended does not count.
        let (mut last_beat, mut quiet) = (Instant::now(), Duration::ZERO);
        while !sys::asked_to_stop() && quiet < SILENCE {
            if self.turn(HEARTBEAT.saturating_sub(last_beat.elapsed()))? {
                quiet = Duration::ZERO;
            }
            if last_beat.elapsed() >= HEARTBEAT {
                (last_beat, quiet) = (Instant::now(), quiet + HEARTBEAT);
                let relays = self.relays.iter_mut().map(|relay| &mut relay.pipe);
                relays.chain([&mut self.upstream]).for_each(|pipe| pipe.send(Frame::empty(Kind::Heartbeat, 0)));
            }
        }
        Ok(())
    }

    /// Waits for something to happen, and deals with it. Returns whether anything came from upstream.
    fn turn(&mut self, longest: Duration) -> io::Result<bool> {
        self.upstream.flush()?;
        let children = self.jobs.iter_mut().map(|job| &mut job.pipe);
        // A child that has gone is noticed when it is read.
        children.chain(self.relays.iter_mut().map(|relay| &mut relay.pipe)).for_each(|pipe| drop(pipe.flush()));
        let readable = self.wait(longest)?;

        // Backwards, since a child may be removed. Before upstream, so that no request goes to one that has died.
        let (jobs, relays) = readable[1..].split_at(self.jobs.len());
        (0..jobs.len()).rev().filter(|&index| jobs[index]).for_each(|index| self.read_job(index));
        (0..relays.len()).rev().filter(|&index| relays[index]).for_each(|index| self.read_relay(index));
        // A result goes out before the time is taken to start the next call.
        self.upstream.flush()?;
        if readable[0] {
            for frame in self.upstream.receive(&mut self.scratch)? {
                self.handle_upstream(frame)?;
            }
        }
        self.enforce_deadlines();
        self.schedule();
        self.leaving.retain_mut(|leaving| !leaving.has_gone());
        Ok(readable[0])
    }

    /// Whether each pipe can be read: upstream's, then the jobs', then the relays'.
    fn wait(&self, longest: Duration) -> io::Result<Vec<bool>> {
        let deadlines = self.jobs.iter().filter_map(|job| job.deadline);
        let deadlines = deadlines.chain(self.relays.iter().filter_map(Relay::deadline));
        let mut limit =
            deadlines.map(|time| time.saturating_duration_since(Instant::now())).fold(longest, Duration::min);
        if self.leaving.iter().any(Leaving::was_stopped) {
            limit = limit.min(LOOK_AGAIN);
        }
        let listening = self.upstream.unsent() < BACKLOG;
        let children = self.jobs.iter().map(|job| &job.pipe).chain(self.relays.iter().map(|relay| &relay.pipe));
        let mut interests = vec![self.upstream.interests(true)];
        interests.extend(children.map(|pipe| pipe.interests(listening)));
        let watched: Vec<_> = interests.iter().flatten().flatten().copied().collect();
        let mut happened = ready(&watched, limit)?.into_iter().map(|flags| !flags.is_empty());
        let outcomes = interests.iter().map(|pair| pair.map(|interest| interest.and_then(|_| happened.next())));
        Ok(outcomes.map(|[reading, _]| reading == Some(true)).collect())
    }

    /// Stops every command, lets the become sessions do the same, and removes the folder.
    fn finish(mut self) {
        self.leaving.extend(self.jobs.drain(..).map(Job::stop));
        self.relays.iter_mut().for_each(Relay::close);
        self.spare.take().into_iter().for_each(Child::dismiss);
        let mut pause = Duration::from_micros(200);
        loop {
            self.leaving.retain_mut(|leaving| !leaving.has_gone() && leaving.was_stopped());
            self.relays.retain_mut(|relay| !relay.has_cleaned_up(&mut self.scratch));
            if self.leaving.is_empty() && self.relays.is_empty() {
                break;
            }
            std::thread::sleep(pause);
            pause = (pause * 2).min(LOOK_AGAIN);
        }
        self.storage.remove();
        self.upstream.send(Frame::empty(Kind::Goodbye, 0));
        let _ = self.upstream.flush();
    }
}
