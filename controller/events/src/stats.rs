use std::collections::BTreeMap;

use ferrible_value::{Map, Text};

/// One line of the recap.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub struct Counts {
    pub ok: u32,
    pub changed: u32,
    pub unreachable: u32,
    pub failed: u32,
    pub skipped: u32,
    pub rescued: u32,
    pub ignored: u32,
}

#[derive(Clone, Default)]
pub struct Stats {
    pub hosts: BTreeMap<Text, Counts>,
    /// From `set_stats`: by host name, and under `_run` for the whole run.
    pub custom: BTreeMap<Text, Map>,
}
