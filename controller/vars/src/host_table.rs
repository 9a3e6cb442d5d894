//! What each host has learnt during the run.

use std::sync::Arc;

use ferrible_inventory::HostId;
use ferrible_value::Map;

#[derive(Clone, Default)]
pub struct HostState {
    /// As modules returned them, and as the fact cache keeps them.
    pub(crate) facts: Map,
    /// The variable `ansible_facts`.
    pub(crate) namespaced: Map,
    /// The facts that are also variables of their own.
    pub(crate) injected: Map,
    pub(crate) included: Map,
    /// By `set_fact` and `register`.
    pub(crate) assigned: Map,
}

impl HostState {
    pub fn facts(&self) -> &Map {
        &self.facts
    }
}

const CHUNK: usize = 128;

/// Copied on write, a chunk at a time, so that a change while tasks hold a snapshot costs little on any fleet.
#[derive(Clone, Default)]
pub(crate) struct HostTable {
    chunks: Vec<Arc<Vec<Option<Arc<HostState>>>>>,
    blank: Arc<HostState>,
}

impl HostTable {
    pub(crate) fn get(&self, host: Option<HostId>) -> &Arc<HostState> {
        let slot = host.and_then(|host| self.chunks.get(host.index() / CHUNK)?[host.index() % CHUNK].as_ref());
        slot.unwrap_or(&self.blank)
    }

    pub(crate) fn get_mut(&mut self, host: HostId) -> &mut HostState {
        let chunk = host.index() / CHUNK;
        if self.chunks.len() <= chunk {
            self.chunks.resize(chunk + 1, Arc::new(vec![None; CHUNK]));
        }
        let slot = &mut Arc::make_mut(&mut self.chunks[chunk])[host.index() % CHUNK];
        Arc::make_mut(slot.get_or_insert_with(|| self.blank.clone()))
    }
}
