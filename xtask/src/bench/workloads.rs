//! The playbooks that engines are compared on.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ferrible_tests::{HostSet, checkout};
use tempfile::TempDir;

use super::measure::{self, Run};

const SITE: &str = "tests/hosts/site/site.yml";
const RACK_SIZE: usize = 50;
/// Past this many seconds, noise no longer matters and one run is enough.
const SLOW: f64 = 30.0;

#[derive(Clone, Copy, PartialEq)]
enum Setting {
    Converged,
    /// Across a link with a 30 ms round trip.
    Far,
    /// New hosts for each run.
    Fresh,
    /// Hosts with sshd alone.
    Light,
    /// An inventory that is never contacted.
    Unreached,
}

const WORKLOADS: [(&str, &str, usize, Setting); 8] = [
    ("site", SITE, 4, Setting::Converged),
    ("site-far", SITE, 4, Setting::Far),
    ("site-fresh", SITE, 1, Setting::Fresh),
    ("steps", "xtask/bench/steps.yml", 1, Setting::Converged),
    ("fleet", "xtask/bench/fleet.yml", 100, Setting::Light),
    ("logic", "xtask/bench/logic.yml", 1000, Setting::Unreached),
    ("files", "xtask/bench/files.yml", 1, Setting::Converged),
    ("python", "xtask/bench/python/python.yml", 2, Setting::Converged),
];

/// For comparing connections, and so timed only when it is named.
const LARGE_FLEET: (&str, &str, usize, Setting) = ("fleet-250", "xtask/bench/fleet.yml", 250, Setting::Light);

pub struct Workload {
    pub name: String,
    playbook: PathBuf,
    hosts: usize,
    setting: Setting,
}

impl Workload {
    pub fn select(names: &[String]) -> Result<Vec<Self>> {
        let all = WORKLOADS.map(|(name, ..)| name.to_owned());
        let workloads = if names.is_empty() { &all } else { names }.iter().map(|name| {
            let (playbook, hosts, setting) = match WORKLOADS.iter().chain([&LARGE_FLEET]).find(|known| known.0 == name)
            {
                Some(&(_, playbook, hosts, setting)) => (checkout().join(playbook), hosts, setting),
                None => {
                    let (playbook, hosts) = name.rsplit_once(':').with_context(|| format!("no workload '{name}'"))?;
                    (
                        Path::new(playbook).canonicalize().context(playbook.to_owned())?,
                        hosts.parse()?,
                        Setting::Converged,
                    )
                }
            };
            Ok(Self { name: name.clone(), playbook, hosts, setting })
        });
        workloads.collect()
    }

    /// The folder that the playbook knows as `scratch`.
    pub fn inputs(&self) -> Result<TempDir> {
        let scratch = TempDir::new()?;
        if self.name == "files" {
            write_tree(&scratch.path().join("tree"), 300)?;
            write_noise(&scratch.path().join("tree/large.bin"), 128)?;
        }
        if self.setting == Setting::Unreached {
            write_racks(&scratch.path().join("racks.ini"), self.hosts)?;
        }
        Ok(scratch)
    }

    pub fn time(&self, engine: &[String], scratch: &Path, count: u32, limit: u32) -> Result<Run> {
        let is_unreached = self.setting == Setting::Unreached;
        let start = || HostSet::up(if is_unreached { 0 } else { self.hosts }, self.setting == Setting::Light);
        let once = |hosts: &HostSet| {
            let inventory = if is_unreached { scratch.join("racks.ini") } else { hosts.folder()?.join("hosts.ini") };
            let [inventory, scratch, playbook] =
                [&*inventory, scratch, &self.playbook].map(|path| path.display().to_string());
            let options =
                ["-i", &inventory, "-f", "50", "-e", &format!("scratch={scratch}"), &playbook].map(str::to_owned);
            measure::once(
                hosts,
                if self.setting == Setting::Far { "far" } else { "exec" },
                &[engine, &options].concat(),
                limit,
            )
        };
        let mut hosts = start()?;
        if !is_unreached && self.setting != Setting::Fresh {
            once(&hosts)?;
        }
        let mut runs = vec![once(&hosts)?];
        while runs.len() < count as usize && runs[0].seconds <= SLOW {
            if self.setting == Setting::Fresh {
                drop(hosts);
                hosts = start()?;
            }
            runs.push(once(&hosts)?);
        }
        runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let seconds = f64::midpoint(runs[(runs.len() - 1) / 2].seconds, runs[runs.len() / 2].seconds);
        let peak_mib = runs.iter().map(|run| run.peak_mib).fold(0.0, f64::max);
        Ok(Run { seconds, peak_mib, recap: runs.swap_remove(0).recap })
    }
}

/// Text files of up to 20 kB, in a dozen folders.
pub fn write_tree(top: &Path, files: usize) -> Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    for number in 0..files {
        let folder = top.join(format!("d{}", number % 12));
        fs::create_dir_all(&folder)?;
        let text: String = (0..random.usize(100..20_000)).map(|_| random.digit(16)).collect();
        fs::write(folder.join(format!("f{number}.txt")), text)?;
    }
    Ok(())
}

/// A file that no compression shrinks.
pub fn write_noise(path: &Path, mebibytes: usize) -> Result<()> {
    let (mut random, mut block, mut file) = (fastrand::Rng::with_seed(1), vec![0; 1 << 20], File::create(path)?);
    for _ in 0..mebibytes {
        random.fill(&mut block);
        file.write_all(&block)?;
    }
    Ok(())
}

pub fn write_racks(path: &Path, hosts: usize) -> Result<()> {
    let rack = |number| format!("[rack_r{number}]\nn[{}:{}]\n", number * RACK_SIZE, (number + 1) * RACK_SIZE - 1);
    Ok(fs::write(path, (0..hosts / RACK_SIZE).map(rack).collect::<String>())?)
}
