//! Finding the user's ansible-core, which Python content uses as its library.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use ferrible_config::{Config, settings};
use ferrible_value::{Error, Result};

/// The minor releases of ansible-core 2 that the glue is tested with.
const SUPPORTED: std::ops::RangeInclusive<u32> = 19..=21;

const INSTALL: &str =
    "Install it with `pipx install 'ansible-core>=2.19,<2.22'`, or set FERRIBLE_PYTHON to a Python that has it.";

pub struct Installation {
    pub python: PathBuf,
    /// The folder of the `ansible` package.
    pub package: PathBuf,
    pub version: String,
}

impl Installation {
    /// Looked for once in a run.
    pub fn find(config: &Config) -> Result<&'static Installation> {
        static FOUND: OnceLock<Result<Installation>> = OnceLock::new();
        let search = || {
            let candidates = interpreters(config);
            let found = candidates.iter().find_map(|python| Some((python, package_of(python)?)));
            let (python, package) = found.ok_or_else(|| {
                let tried: Vec<_> = candidates.iter().map(|python| python.display().to_string()).collect();
                Error::new(format!("ansible-core was not found (tried {}).", tried.join(", "))).with_help(INSTALL)
            })?;
            Installation::checked(python.clone(), package)
        };
        FOUND.get_or_init(search).as_ref().map_err(Error::clone)
    }

    fn checked(python: PathBuf, package: PathBuf) -> Result<Installation> {
        let release = std::fs::read_to_string(package.join("release.py")).unwrap_or_default();
        let version = release
            .lines()
            .find(|line| line.starts_with("__version__"))
            .and_then(|line| line.split(['\'', '"']).nth(1));
        let version = version.unwrap_or("of an unknown version").to_owned();
        let minor = version.strip_prefix("2.").and_then(|rest| rest.split('.').next()?.parse().ok());
        if !minor.is_some_and(|minor| SUPPORTED.contains(&minor)) {
            let (oldest, newest) = SUPPORTED.into_inner();
            let message = format!(
                "{} has ansible-core {version}, and ferrible needs 2.{oldest} to 2.{newest}.",
                python.display()
            );
            return Err(Error::new(message).with_help(INSTALL));
        }
        Ok(Installation { python, package, version })
    }
}

/// The setting alone; or else the interpreter behind each `ansible` on PATH, then `python3`.
fn interpreters(config: &Config) -> Vec<PathBuf> {
    if let Some(python) = config.get(&settings::PYTHON) {
        return vec![python.into()];
    }
    let path = std::env::var_os("PATH").unwrap_or_default();
    let behind_ansible = std::env::split_paths(&path).filter_map(|folder| interpreter_of(&folder.join("ansible")));
    behind_ansible.chain(["python3".into()]).collect()
}

/// ferrible's own shim is no script, and so has none.
fn interpreter_of(script: &Path) -> Option<PathBuf> {
    let mut start = Vec::new();
    std::io::Read::read_to_end(&mut std::io::Read::take(std::fs::File::open(script).ok()?, 512), &mut start).ok()?;
    let line = std::str::from_utf8(start.strip_prefix(b"#!")?.split(|byte| *byte == b'\n').next()?).ok()?;
    let named =
        line.split_whitespace().find(|word| word.rsplit('/').next().is_some_and(|name| name.starts_with("python")));
    // With a long path, pip writes a shell script instead; the interpreter is then beside it.
    named.map(PathBuf::from).or_else(|| Some(script.canonicalize().ok()?.with_file_name("python3")))
}

fn package_of(python: &Path) -> Option<PathBuf> {
    // A folder named `ansible` in the working folder is not the package.
    const PROBE: &str =
        "import sys, importlib.machinery as m; print(m.PathFinder.find_spec('ansible', sys.path[1:]).origin)";
    let output = Command::new(python).args(["-c", PROBE]).stdin(Stdio::null()).output().ok()?;
    let origin = PathBuf::from(String::from_utf8(output.stdout).ok()?.trim_end());
    origin.parent().filter(|_| origin.is_absolute()).map(Path::to_owned)
}
