//! A map that many threads read and that is filled on demand.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};

use ferrible_value::Result;
use foldhash::fast::RandomState;
use parking_lot::RwLock;

const SHARDS: usize = 32;
/// A full shard starts again, so that computed keys (a regex for each host) can't grow it without bound.
const ENTRIES_IN_SHARD: usize = 2048;

/// Each shard has a cache line of its own, so threads that read different keys never meet.
#[repr(align(128))]
struct Shard<K, V>(RwLock<HashMap<K, V, RandomState>>);

pub(crate) struct Cache<K, V> {
    shards: Box<[Shard<K, V>]>,
    hasher: RandomState,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Cache { shards: (0..SHARDS).map(|_| Shard(RwLock::default())).collect(), hasher: RandomState::default() }
    }
}

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    /// `make` runs with no lock held, so two threads may both make a value; one is kept.
    pub fn get<Q>(&self, key: &Q, make: impl FnOnce() -> Result<(K, V)>) -> Result<V>
    where
        Q: Hash + Eq + ?Sized,
        K: Borrow<Q>,
    {
        let shard = &self.shards[self.hasher.hash_one(key) as usize % SHARDS].0;
        if let Some(found) = shard.read().get(key) {
            return Ok(found.clone());
        }
        let (key, value) = make()?;
        let mut entries = shard.write();
        if entries.len() == ENTRIES_IN_SHARD {
            entries.clear();
        }
        Ok(entries.entry(key).or_insert(value).clone())
    }
}
