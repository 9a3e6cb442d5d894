//! The run's connections: one for each login, made when first needed and kept to the end.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use ferrible_protocol::bootstrap::interpreter;
use ferrible_transport::{Login, Target};
use ferrible_value::notice;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use parking_lot::Mutex;

use crate::connect::Dialer;
use crate::connection::{Connection, FAREWELL};
use crate::pace::Pace;
use crate::{Failure, Payloads, RawOutput, Session};

/// A connection holds two descriptors, and a few more while it starts. The rest are left for the run's own files.
const DESCRIPTORS_EACH: u64 = 4;
const DESCRIPTORS_SPARE: u64 = 48;

/// Clones share one pool.
#[derive(Clone)]
pub struct Sessions(Arc<Pool>);

struct Pool {
    payloads: &'static Payloads,
    slots: Mutex<HashMap<Login, Arc<Slot>>>,
    /// Also those that have left their slot, and may still be cleaning up.
    connections: Mutex<Vec<Weak<Connection>>>,
    /// How many connections are open or being made.
    count: Arc<AtomicUsize>,
    pace: Pace,
    interrupted: AtomicBool,
    /// Counts the calls of `close`, which abandons the connections that are being made.
    closings: AtomicU64,
    lanes: AtomicU64,
    token: String,
}

#[derive(Default)]
struct Slot {
    host_names: Mutex<Vec<String>>,
    /// Held while the connection is being made.
    state: Mutex<SlotState>,
}

#[derive(Default)]
enum SlotState {
    #[default]
    Empty,
    Open(Arc<Lease>),
    /// It stands for callers who were already waiting when it happened, and for the first one after a `preconnect`.
    Failed {
        failure: Failure,
        at: Instant,
        reported: bool,
    },
}

/// Keeps a connection open, for the pool or for a `Session`.
pub(crate) struct Lease {
    pub connection: Arc<Connection>,
    _place: Place,
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.connection.close(Failure::Interrupted);
    }
}

/// One of the connections that the descriptor limit has room for.
struct Place(Arc<AtomicUsize>);

impl Drop for Place {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

impl Sessions {
    pub fn new(payloads: &'static Payloads) -> Sessions {
        Sessions(Arc::new(Pool {
            payloads,
            slots: Mutex::default(),
            connections: Mutex::default(),
            count: Arc::default(),
            pace: Pace::default(),
            interrupted: AtomicBool::new(false),
            closings: AtomicU64::new(0),
            lanes: AtomicU64::new(0),
            token: std::iter::repeat_with(fastrand::lowercase).take(32).collect(),
        }))
    }

    pub fn payloads(&self) -> &'static Payloads {
        self.0.payloads
    }

    /// Connects unless a connection is open already. `become` happens at the first call, and fails that call.
    pub fn open(&self, host_name: &str, target: &Target) -> Result<Session, Failure> {
        let (pool, login) = (&self.0, &target.login);
        let asked = Instant::now();
        let slot = pool.slot(host_name, login);
        let mut state = slot.state.lock();
        let lease = match &mut *state {
            _ if pool.interrupted.load(Relaxed) => Err(Failure::Interrupted),
            SlotState::Open(lease) if lease.connection.is_open() => Ok(Arc::clone(lease)),
            SlotState::Failed { failure, at, reported } if !*reported || *at > asked => {
                *reported = true;
                Err(failure.clone())
            }
            _ => pool.connect(login, &mut state, true),
        }?;
        let script = || interpreter(&pool.token);
        let wrap =
            |method: &ferrible_transport::Become| method.wrap(&login.shell, &script(), &pool.token, login.timeout);
        let escalation = target.escalation.as_ref().map(wrap);
        if let Some(escalation) = &escalation {
            notice::verbose(4, format_args!("<{}> BECOME {}", login.address, escalation.command));
        }
        Ok(Session {
            lease,
            payloads: pool.payloads,
            lane: pool.lanes.fetch_add(1, Relaxed),
            escalation,
            async_dir: target.async_dir.clone(),
            mailbox: Arc::default(),
            calls: Mutex::default(),
        })
    }

    /// Begins to connect in the background, for a host whose next step is known to be remote.
    pub fn preconnect(&self, host_name: &str, target: &Target) {
        let slot = self.0.slot(host_name, &target.login);
        let is_empty = |slot: &Slot| slot.state.try_lock().is_some_and(|state| matches!(*state, SlotState::Empty));
        if is_empty(&slot) && self.0.has_room() {
            let (pool, login) = (Arc::clone(&self.0), target.login.clone());
            // Without a thread, `open` connects instead.
            let _ = std::thread::Builder::new().name("preconnect".into()).stack_size(512 << 10).spawn(move || {
                let mut state = slot.state.lock();
                if matches!(*state, SlotState::Empty) && pool.has_room() {
                    let _ = pool.connect(&login, &mut state, false);
                }
            });
        }
    }

    /// Makes the host's next call a new login. Calls under way finish on the old one.
    pub fn reset(&self, host_name: &str) {
        let named = |_: &Login, slot: &mut Arc<Slot>| slot.host_names.lock().iter().any(|name| name == host_name);
        let slots: Vec<_> = self.0.slots.lock().extract_if(named).collect();
        slots.iter().for_each(|(login, _)| login.transport().reset());
    }

    /// Runs shell text on a connection of its own, in the login shell unless `executable` names another.
    pub fn raw(
        &self,
        host_name: &str,
        target: &Target,
        command: &str,
        executable: Option<&str>,
        timeout: Option<Duration>,
    ) -> Result<RawOutput, Failure> {
        let pool = &self.0;
        pool.slot(host_name, &target.login);
        let cancelled = || pool.interrupted.load(Relaxed);
        let (_place, _loan) = (pool.place(&cancelled)?, notice::lend_terminal());
        let dialer = Dialer { login: &target.login, pace: &pool.pace, cancelled: &cancelled };
        crate::raw::run(&dialer, target, command, executable, timeout)
    }

    /// For Ctrl-C: every call, now and later, fails as interrupted, and the hosts stop their commands. It does not wait.
    pub fn interrupt(&self) {
        self.0.interrupted.store(true, Relaxed);
        self.0.live().iter().for_each(|connection| connection.close(Failure::Interrupted));
    }

    pub fn is_interrupted(&self) -> bool {
        self.0.interrupted.load(Relaxed)
    }

    /// Ends every session, and waits a few seconds at most for the hosts to clean up.
    pub fn close(&self) {
        let pool = &self.0;
        pool.closings.fetch_add(1, Relaxed);
        let slots = std::mem::take(&mut *pool.slots.lock());
        pool.live().iter().for_each(|connection| connection.close(Failure::Interrupted));
        slots.values().for_each(|slot| *slot.state.lock() = SlotState::Empty);
        let deadline = Instant::now() + FAREWELL;
        pool.live().iter().for_each(|connection| connection.wait_until_ended(deadline));
    }
}

impl Pool {
    fn slot(&self, host_name: &str, login: &Login) -> Arc<Slot> {
        let mut slots = self.slots.lock();
        let slot = slots.get(login).cloned().unwrap_or_else(|| Arc::clone(slots.entry(login.clone()).or_default()));
        drop(slots);
        let mut names = slot.host_names.lock();
        if let Err(position) = names.binary_search_by(|name| name.as_str().cmp(host_name)) {
            names.insert(position, host_name.to_owned());
        }
        drop(names);
        slot
    }

    fn live(&self) -> Vec<Arc<Connection>> {
        self.connections.lock().iter().filter_map(Weak::upgrade).collect()
    }

    fn connect(&self, login: &Login, state: &mut SlotState, reported: bool) -> Result<Arc<Lease>, Failure> {
        *state = SlotState::Empty;
        let _loan = notice::lend_terminal();
        let closings = self.closings.load(Relaxed);
        let cancelled = || self.interrupted.load(Relaxed) || self.closings.load(Relaxed) != closings;
        let lease = self.place(&cancelled).and_then(|place| {
            let connection = Dialer { login, pace: &self.pace, cancelled: &cancelled }.session(self.payloads)?;
            self.connections.lock().push(Arc::downgrade(&connection));
            let lease = Arc::new(Lease { connection, _place: place });
            if cancelled() { Err(Failure::Interrupted) } else { Ok(lease) }
        });
        *state = match &lease {
            Ok(lease) => SlotState::Open(Arc::clone(lease)),
            Err(failure) => SlotState::Failed { failure: failure.clone(), at: Instant::now(), reported },
        };
        lease
    }

    /// How many connections the descriptor limit allows. The soft limit is raised only when it is in the way, since
    /// local commands inherit it.
    fn capacity(&self) -> usize {
        let Ok((mut soft, hard)) = getrlimit(Resource::RLIMIT_NOFILE) else { return usize::MAX };
        let needed = (self.count.load(Relaxed) as u64 + 1) * DESCRIPTORS_EACH + DESCRIPTORS_SPARE;
        let raised = needed.saturating_mul(2).min(hard);
        if needed > soft && setrlimit(Resource::RLIMIT_NOFILE, raised, hard).is_ok() {
            soft = raised;
        }
        usize::try_from(soft.saturating_sub(DESCRIPTORS_SPARE) / DESCRIPTORS_EACH).unwrap_or(usize::MAX).max(2)
    }

    fn has_room(&self) -> bool {
        self.count.load(Relaxed) < self.capacity()
    }

    /// When there is no room, an idle connection is closed, or this waits for one to fall idle.
    fn place(&self, cancelled: &dyn Fn() -> bool) -> Result<Place, Failure> {
        while !cancelled() {
            let capacity = self.capacity();
            if self.count.fetch_update(Relaxed, Relaxed, |count| (count < capacity).then_some(count + 1)).is_ok() {
                return Ok(Place(Arc::clone(&self.count)));
            }
            match self.take_idle() {
                Some(connection) => connection.wait_until_ended(Instant::now() + FAREWELL),
                None => std::thread::sleep(Duration::from_millis(20)),
            }
        }
        Err(Failure::Interrupted)
    }

    fn take_idle(&self) -> Option<Arc<Connection>> {
        self.slots.lock().values().find_map(|slot| {
            let mut state = slot.state.try_lock()?;
            let SlotState::Open(lease) = &*state else { return None };
            let connection = (Arc::strong_count(lease) == 1).then(|| Arc::clone(&lease.connection))?;
            *state = SlotState::Empty;
            Some(connection)
        })
    }
}
