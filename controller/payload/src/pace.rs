//! Keeps the number of logins under way below what servers, and the controller, will bear.

use std::collections::HashMap;

use nix::sys::resource::{Resource, getrlimit};
use parking_lot::{Condvar, Mutex};

/// sshd's default `MaxStartups 10:30:100` begins to drop connections at ten. Others may be logging in too.
const FOR_EACH_GATEWAY: usize = 8;
const IN_ALL: usize = 128;

/// How many hosts to work on at once when `forks` is not set. Most of a task's time is spent waiting for its host.
pub fn default_forks() -> i64 {
    let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() as u64);
    // Each takes an ssh process, a few threads and a few descriptors. A soft limit on descriptors is raised on demand.
    let descriptors = getrlimit(Resource::RLIMIT_NOFILE).map_or(256, |(_, hard)| hard);
    #[cfg(target_os = "linux")]
    let processes = getrlimit(Resource::RLIMIT_NPROC).map_or(256, |(soft, _)| soft);
    #[cfg(not(target_os = "linux"))]
    let processes = 1024;
    (cores * 25).min(descriptors / 8).min(processes / 8).clamp(5, 200).cast_signed()
}

pub(crate) struct Pace {
    state: Mutex<State>,
    freed: Condvar,
}

struct State {
    by_gateway: HashMap<Option<String>, usize>,
    total: usize,
    limit: usize,
}

pub(crate) struct Turn<'a> {
    pace: &'a Pace,
    gateway: Option<String>,
}

impl Default for Pace {
    fn default() -> Pace {
        Pace { state: Mutex::new(State { by_gateway: HashMap::new(), total: 0, limit: IN_ALL }), freed: Condvar::new() }
    }
}

impl Pace {
    pub fn turn(&self, gateway: Option<String>) -> Turn<'_> {
        let mut state = self.state.lock();
        let crowded = |state: &State| state.by_gateway.get(&gateway).is_some_and(|&count| count >= FOR_EACH_GATEWAY);
        self.freed.wait_while(&mut state, |state| state.total >= state.limit || gateway.is_some() && crowded(state));
        state.total += 1;
        *state.by_gateway.entry(gateway.clone()).or_default() += 1;
        Turn { pace: self, gateway }
    }

    /// For when a server has dropped a login: it may be a jump host that only ssh's own configuration names.
    pub fn slow_down(&self) {
        let mut state = self.state.lock();
        state.limit = (state.limit / 2).max(FOR_EACH_GATEWAY);
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let mut state = self.pace.state.lock();
        state.total -= 1;
        state.by_gateway.entry(self.gateway.take()).and_modify(|count| *count -= 1);
        self.pace.freed.notify_all();
    }
}
