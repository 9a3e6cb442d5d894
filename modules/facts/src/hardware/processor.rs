use std::collections::HashSet;

use ferrible_sdk::prelude::*;

use crate::read;

/// The lines whose values make up the `processor` fact, on one architecture or another.
const DESCRIBING: [&str; 6] = ["processor", "Processor", "vendor_id", "Vendor", "model name", "cpu"];

pub fn facts() -> Value {
    let Some(report) = read::file("/proc/cpuinfo") else { return Value::Null };
    let mut facts = describe(&report);
    let status = read::file("/proc/self/status").unwrap_or_default();
    let usable = read::pair(&status, "Cpus_allowed")
        .map(|mask| mask.chars().filter_map(|digit| digit.to_digit(16)).map(u32::count_ones).sum::<u32>());
    // The mask may include processors that could be plugged in, but aren't.
    let present = facts["processor_vcpus"].as_u64().unwrap_or(1);
    facts["processor_nproc"] = json!(usable.map_or(present, |usable| present.min(usable.into())));
    facts
}

fn describe(report: &str) -> Value {
    let values =
        |name: &'static str| read::pairs(report).filter(move |(found, _)| *found == name).map(|(_, value)| value);
    let number = |name| values(name).next().and_then(|value| value.parse::<usize>().ok()).filter(|number| *number > 0);
    let logical = values("processor").count();
    let sockets = values("physical id").collect::<HashSet<_>>().len();
    let cores = number("cpu cores").unwrap_or(1);
    let mut facts = json!({
        "processor": read::pairs(report).filter(|(name, _)| DESCRIBING.contains(name)).map(|(_, value)| value).collect::<Value>(),
        "processor_count": if sockets == 0 { logical } else { sockets },
        "processor_cores": cores,
        "processor_threads_per_core": number("siblings").map_or(1, |siblings| (siblings + cores / 2) / cores),
        "processor_vcpus": logical,
    });
    if let Some(flags) = values("flags").next() {
        facts["flags"] = flags.split_whitespace().collect();
    }
    facts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_are_not_counted_as_cores() {
        let report: String = (0..8)
            .map(|n| format!("processor : {n}\nphysical id : {}\nsiblings : 4\ncpu cores : 2\n\n", n / 4))
            .collect();
        let facts = describe(&report);
        let counts =
            ["count", "cores", "threads_per_core", "vcpus"].map(|name| facts[format!("processor_{name}")].clone());
        assert_eq!(json!(counts), json!([2, 2, 2, 8]));
    }
}
