//! The facts of the host's Python, found without running it.

use std::fs::File;
use std::io::Read;

use ferrible_sdk::command::find_bin;
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::glob::glob;

use crate::setup::Gathering;

/// Where Ansible looks for an interpreter, in order.
const CANDIDATES: [&str; 8] =
    ["python3.14", "python3.13", "python3.12", "python3.11", "python3.10", "python3.9", "/usr/bin/python3", "python3"];
/// An interpreter smaller than this is only a launcher, and the rest is in `libpython`.
const LAUNCHER_SIZE: u64 = 1 << 20;
/// The longest text that a version can be, as in `3.100.100rc10+`.
const LONGEST_VERSION: usize = 16;

pub struct Interpreter {
    pub path: PathBuf,
    /// As `platform.python_version()` gives it.
    pub version: String,
    discovered: bool,
}

impl Interpreter {
    /// The interpreter that `configured` names, or else the one that Ansible would discover.
    pub fn find(configured: Option<&str>) -> Option<Self> {
        let path = match configured {
            // It may be written as `/usr/bin/env python3`, or with options.
            Some(command) => find_bin(command.split_whitespace().rfind(|word| !word.starts_with('-'))?)?,
            None => CANDIDATES.into_iter().find_map(find_bin)?,
        };
        Some(Self { version: version_of(&path)?, path, discovered: configured.is_none() })
    }
}

/// The real file's name gives the series (3.11), and the full version is a string inside it or its library.
fn version_of(path: &Path) -> Option<String> {
    let real = path.canonicalize().ok()?;
    let prefix = real.parent()?.parent()?.to_string_lossy().into_owned();
    let series_in = |path: &str| {
        Some(path.rsplit_once("python")?.1.trim_end_matches(char::is_alphabetic).to_owned())
            .filter(|series| series.contains('.'))
    };
    // A virtual environment's copy has a plain name, but its library's folder has the series.
    let series = series_in(&real.to_string_lossy()).filter(|series| !series.contains('/'));
    let series = series.or_else(|| series_in(glob(&format!("{prefix}/lib/python3.*")).last()?))?;
    if real.metadata().ok()?.len() > LAUNCHER_SIZE {
        return scan(File::open(&real).ok()?, &series);
    }
    let folders = ["lib64", "lib", "lib/*-linux-*"].map(|folder| format!("{prefix}/{folder}"));
    let mut libraries = folders.iter().flat_map(|folder| glob(&format!("{folder}/libpython{series}*.so*")));
    libraries.find_map(|library| scan(File::open(library).ok()?, &series))
}

fn scan(mut file: impl Read, series: &str) -> Option<String> {
    let needle = format!("{series}.");
    let finder = memchr::memmem::Finder::new(&needle);
    let mut window = Vec::with_capacity((128 << 10) + LONGEST_VERSION);
    while file.by_ref().take(128 << 10).read_to_end(&mut window).ok()? > 0 {
        let version_at = |at: usize| {
            let text = std::ffi::CStr::from_bytes_until_nul(&window[at..]).ok()?.to_str().ok()?;
            parts(text).map(|_| text.to_owned())
        };
        if let Some(version) = finder.find_iter(&window).find_map(version_at) {
            return Some(version);
        }
        window.drain(..window.len().saturating_sub(LONGEST_VERSION));
    }
    None
}

/// `sys.version_info`, from text such as `3.13.0rc2`.
fn parts(version: &str) -> Option<(u32, u32, u32, &'static str, u32)> {
    let version = version.strip_suffix('+').unwrap_or(version);
    let stages = [("a", "alpha"), ("b", "beta"), ("rc", "candidate")];
    let staged = stages
        .into_iter()
        .find_map(|(mark, stage)| version.split_once(mark).map(|(numbers, serial)| (numbers, stage, serial)));
    let (numbers, stage, serial) = staged.unwrap_or((version, "final", "0"));
    let numbers: Vec<u32> = numbers.split('.').map(|number| number.parse().ok()).collect::<Option<_>>()?;
    let [major, minor, micro] = numbers[..] else { return None };
    Some((major, minor, micro, stage, serial.parse().ok()?))
}

pub fn facts(gathering: &Gathering) -> Value {
    let Some(python) = &*gathering.python else { return Value::Null };
    let Some(info @ (major, minor, micro, stage, serial)) = parts(&python.version) else { return Value::Null };
    json!({"python": {
        "version": {"major": major, "minor": minor, "micro": micro, "releaselevel": stage, "serial": serial},
        "version_info": info,
        "executable": python.path.to_string_lossy(),
        "has_sslcontext": true,
        "type": "cpython",
    }})
}

/// The path to report as `discovered_interpreter_python`, if one was looked for.
pub fn discovered(gathering: &Gathering) -> Option<String> {
    let python = std::cell::LazyCell::get(&gathering.python)?.as_ref()?;
    python.discovered.then(|| python.path.to_string_lossy().into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_version_counts() {
        let mut binary = b"\0/lib/python3.11.zip\0since 3.11.1 only\0".to_vec();
        binary.resize((128 << 10) - 3, b'x');
        binary.extend(b"3.11.0rc2\0");
        assert_eq!(scan(&binary[..], "3.11").as_deref(), Some("3.11.0rc2"));
        assert_eq!(parts("3.11.0rc2"), Some((3, 11, 0, "candidate", 2)));
    }
}
