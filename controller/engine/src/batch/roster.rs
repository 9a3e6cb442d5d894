//! Where each host of a batch stands.

use std::cell::RefCell;

use ferrible_inventory::HostId;
use foldhash::HashMap;

#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) enum Standing {
    Going,
    /// It runs nothing until a `rescue` or an `always`.
    Failing,
    /// After `meta: end_role`, until the role's end.
    LeavingRole,
    /// Unreachable, ended, or lost in an earlier play.
    Gone,
}

struct Entry {
    standing: Standing,
    /// No longer among `ansible_play_hosts`.
    has_left: bool,
    /// `meta: clear_host_errors` has wiped its failure.
    is_pardoned: bool,
    /// For each role in which a task has run: whether the role has reached its end.
    roles: HashMap<u64, bool>,
}

pub(super) struct Roster(RefCell<HashMap<HostId, Entry>>);

impl Roster {
    pub(super) fn new(hosts: impl Iterator<Item = (HostId, Standing)>) -> Roster {
        let entry = |standing| Entry { standing, has_left: false, is_pardoned: false, roles: HashMap::default() };
        Roster(RefCell::new(hosts.map(|(host, standing)| (host, entry(standing))).collect()))
    }

    fn read<T>(&self, host: HostId, read: impl FnOnce(&Entry) -> T) -> Option<T> {
        self.0.borrow().get(&host).map(read)
    }

    fn change(&self, hosts: &[HostId], mut change: impl FnMut(&mut Entry)) {
        let mut entries = self.0.borrow_mut();
        for host in hosts {
            entries.get_mut(host).map(&mut change);
        }
    }

    /// Those of the hosts that have the standing.
    pub(super) fn with(&self, hosts: &[HostId], standing: Standing) -> Vec<HostId> {
        let entries = self.0.borrow();
        hosts.iter().copied().filter(|host| entries.get(host).is_some_and(|entry| entry.standing == standing)).collect()
    }

    /// A host that is gone stays so.
    pub(super) fn set(&self, hosts: &[HostId], standing: Standing) {
        self.change(hosts, |entry| {
            if entry.standing != Standing::Gone {
                entry.standing = standing;
            }
        });
    }

    pub(super) fn set_left(&self, hosts: &[HostId], has_left: bool) {
        self.change(hosts, |entry| entry.has_left = has_left);
    }

    pub(super) fn set_pardoned(&self, hosts: &[HostId], is_pardoned: bool) {
        self.change(hosts, |entry| entry.is_pardoned = is_pardoned);
    }

    pub(super) fn is_pardoned(&self, host: HostId) -> bool {
        self.read(host, |entry| entry.is_pardoned).unwrap_or_default()
    }

    pub(super) fn has_left(&self, host: HostId) -> bool {
        self.read(host, |entry| entry.has_left).unwrap_or_default()
    }

    pub(super) fn note_role_ran(&self, host: HostId, role: u64) {
        self.change(&[host], |entry| {
            entry.roles.entry(role).or_default();
        });
    }

    /// A role whose tasks were all skipped does not count as having run.
    pub(super) fn complete_role(&self, hosts: &[HostId], role: u64) {
        self.change(hosts, |entry| {
            entry.roles.entry(role).and_modify(|completed| *completed = true);
        });
    }

    pub(super) fn has_completed(&self, host: HostId, role: u64) -> bool {
        self.read(host, |entry| entry.roles.get(&role) == Some(&true)).unwrap_or_default()
    }
}
