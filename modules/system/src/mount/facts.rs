use std::collections::HashSet;
use std::time::Duration;

use ferrible_modules_facts::mounts::{Mount, Uuids};
use ferrible_modules_facts::read;
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::fnmatch;

use crate::tool::tool;

const DYNAMIC: [&str; 2] = ["/etc/mtab", "/proc/mounts"];
const STATIC: [&str; 1] = ["/etc/fstab"];
/// The source that means "ask the mount program".
const PROGRAM: &str = "mount";

#[derive(Choices, Clone, Copy, PartialEq)]
enum OnTimeout {
    Error,
    Warn,
    Ignore,
}

/// Describe mounts, as the facts `mount_points` and `aggregate_mounts`.
///
/// # Examples
/// ```yaml
/// - mount_facts: {fstypes: ["nfs*"], timeout: 5}
/// ```
///
/// # Returns
/// - `ansible_facts` (dict): `mount_points` has the first mount found at each path, and `aggregate_mounts` all of them.
#[derive(Args)]
#[args(supports_check_mode)]
struct MountFacts {
    /// Keep only mounts whose device matches one of these globs.
    devices: Option<Vec<String>>,
    /// Keep only mounts whose type matches one of these globs.
    fstypes: Option<Vec<String>>,
    /// Files in fstab's format, `mount` for that program's list, `dynamic`, `static`, or `all` (the default).
    sources: Option<Vec<String>>,
    /// The program to ask for `mount`, or `null` for none.
    #[arg(default = "mount")]
    mount_binary: Option<Value>,
    /// The seconds to wait for each file system's sizes. By default there is no limit.
    timeout: Option<f64>,
    /// What to do when that time runs out.
    #[arg(default = "error")]
    on_timeout: OnTimeout,
    /// Fill in `aggregate_mounts`. Unless this is set either way, a path that repeats gives a warning.
    include_aggregate_mounts: Option<bool>,
}

impl MountFacts {
    /// The sources to read, in order. Two names for one file count once.
    fn sources(&self) -> Vec<&str> {
        let dynamic = if DYNAMIC.into_iter().any(read::exists) { &DYNAMIC[..] } else { &[PROGRAM] };
        let asked = self
            .sources
            .iter()
            .flatten()
            .map(String::as_str)
            .chain(self.sources.as_ref().is_none_or(Vec::is_empty).then_some("all"));
        let expanded = asked.flat_map(|source| match source {
            "all" => [dynamic, &STATIC].concat(),
            "dynamic" => dynamic.to_vec(),
            "static" => STATIC.to_vec(),
            other => vec![other],
        });
        let mut seen = HashSet::new();
        expanded.filter(|source| seen.insert(std::fs::canonicalize(source).unwrap_or_else(|_| source.into()))).collect()
    }

    fn text_of(&self, source: &str) -> Result<String> {
        match (source, &self.mount_binary) {
            (PROGRAM, Some(Value::String(program))) => Ok(tool(program)?.c_locale().check()?.stdout),
            (PROGRAM, None | Some(Value::Null)) => Ok(String::new()),
            (PROGRAM, Some(other)) => bail!("argument 'mount_binary' must be a string or null, not {other}"),
            (path, _) => Ok(read::file(path).unwrap_or_default()),
        }
    }

    fn wants(&self, mount: &Mount) -> bool {
        let passes = |patterns: &Option<Vec<String>>, value| {
            patterns.as_ref().is_none_or(|patterns| {
                patterns.is_empty() || patterns.iter().any(|pattern| fnmatch::matches(value, pattern))
            })
        };
        passes(&self.devices, &mount.device) && passes(&self.fstypes, &mount.fstype)
    }
}

/// Reads `DEVICE on POINT type TYPE (OPTIONS)`.
fn parse_listed(line: &str) -> Option<Mount> {
    let (device, rest) = line.split_once(" on ")?;
    let (point, rest) = rest.rsplit_once(" type ")?;
    let (fstype, options) = rest.strip_suffix(')')?.split_once(" (")?;
    Some(Mount {
        device: device.into(),
        point: point.into(),
        fstype: fstype.into(),
        options: options.into(),
        dump: 0,
        passno: 0,
    })
}

fn run(module: &Module, args: MountFacts) -> Outcome {
    let timeout = match args.timeout {
        Some(seconds) => Duration::try_from_secs_f64(seconds).ok().filter(|time| !time.is_zero()),
        None => Some(Duration::MAX),
    };
    let timeout = timeout.context("argument 'timeout' must be a positive number or null")?;
    let (uuids, mut points, mut all) = (Uuids::read(), Map::new(), Vec::new());
    for source in args.sources() {
        let (mut seen, mut repeated) = (HashSet::new(), Vec::new());
        for line in args.text_of(source)?.lines() {
            let parsed = if source == PROGRAM { parse_listed(line) } else { Mount::parse(line) };
            let Some(mut mount) = parsed.filter(|mount| args.wants(mount)) else { continue };
            let uuid = mount.device.strip_prefix("UUID=").or_else(|| uuids.of(&mount.device)).map(str::to_owned);
            if let Some(device) = mount
                .device
                .strip_prefix("UUID=")
                .and_then(|uuid| std::fs::canonicalize(format!("/dev/disk/by-uuid/{uuid}")).ok())
            {
                mount.device = device.to_string_lossy().into_owned();
            }
            let mut facts = mount.describe();
            facts.retain(|name, _| source != PROGRAM || !matches!(name.as_str(), "dump" | "passno"));
            let late = || format!("Timed out getting mount size for mount {} (type {})", mount.point, mount.fstype);
            match (mount.measure().finish(timeout), args.on_timeout) {
                (Some(usage), _) => facts.extend(usage),
                (None, OnTimeout::Error) => return module.fail_json(late()),
                (None, OnTimeout::Warn) => module.warn(late()),
                (None, OnTimeout::Ignore) => {}
            }
            facts.insert("uuid".to_owned(), json!(uuid));
            facts.insert("ansible_context".to_owned(), json!({"source": source, "source_data": line}));
            points.entry(&mount.point).or_insert_with(|| facts.clone().into());
            all.extend((args.include_aggregate_mounts == Some(true)).then_some(facts));
            if !seen.insert(mount.point.clone()) {
                repeated.push(mount.point);
            }
        }
        if !repeated.is_empty() && args.include_aggregate_mounts.is_none() {
            module.warn(format!(
                "mount_facts: ignoring repeat mounts in {source}: {}. Set include_aggregate_mounts to silence this.",
                repeated.join(", ")
            ));
        }
    }
    module.exit_json().fact("mount_points", points).fact("aggregate_mounts", all)
}

pub fn definition() -> Definition {
    Definition::new("mount_facts", run)
}
