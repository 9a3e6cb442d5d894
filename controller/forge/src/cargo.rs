//! Runs cargo, and tells what it says in terms of the user's own files.

use std::io::{BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use ferrible_pycompat::text;
use ferrible_value::{Error, Result, notice, paths};
use serde_json::Value;

use crate::files::{self, cannot};
use crate::package::{LOCK, MANIFEST, Package};
use crate::{sdk, toolchain};

/// Small, since it is shipped on every run; without LTO, since an edit should run within seconds. The SDK reports a
/// panic by unwinding, and an overflow in a module should fail its task rather than go on with a wrong number.
const PROFILE: [&str; 6] =
    ["inherits='release'", "opt-level='s'", "lto=false", "strip=true", "panic='unwind'", "overflow-checks=true"];
const PROFILE_NAME: &str = "ferrible";
const PROGRESS_EVERY: Duration = Duration::from_secs(5);

/// One package, about to be built for one target.
pub(crate) struct Cargo<'a> {
    root: &'a Path,
    sdk: PathBuf,
    target: String,
    /// Every dependency has been downloaded already.
    offline: bool,
    /// The package to build, and then those of the user's that it was generated to depend on.
    packages: &'a [Package],
}

pub(crate) struct Built {
    pub executable: PathBuf,
    /// The user's files that went into it.
    pub inputs: Vec<PathBuf>,
}

/// What cargo's messages have said.
#[derive(Default)]
struct Transcript {
    errors: String,
    executables: Vec<PathBuf>,
    manifests: Vec<PathBuf>,
    compiled: usize,
}

impl<'a> Cargo<'a> {
    pub fn new(root: &'a Path, packages: &'a [Package], target: &str) -> Result<Self> {
        let (target, sdk) = (toolchain::choose(target, &packages[0].folder)?, sdk::unpack(root)?);
        // Left to itself, cargo asks the registry about the SDK, which fails on a controller that can't reach one.
        let mut fetch = Command::new("cargo");
        fetch.args(["fetch", "--offline", "--target", &target, "--config", &sdk::patch(&sdk)]);
        let fetched = fetch.current_dir(&packages[0].folder).stdin(Stdio::null()).output();
        let offline = fetched.map_err(|error| toolchain::cannot_start("cargo", &error))?.status.success();
        Ok(Self { root, sdk, target, offline, packages })
    }

    fn folder(&self) -> &Path {
        &self.packages[0].folder
    }

    pub fn command(&self, verb: &str) -> Command {
        let mut cargo = Command::new("cargo");
        cargo.arg(verb).current_dir(self.folder()).stdin(Stdio::null());
        cargo.arg("--target-dir").arg(self.root.join("target")).args(["--profile", PROFILE_NAME]);
        cargo.arg("--config").arg(sdk::patch(&self.sdk));
        cargo.args(self.offline.then_some("--offline"));
        for setting in PROFILE {
            cargo.arg("--config").arg(format!("profile.{PROFILE_NAME}.{setting}"));
        }
        toolchain::configure(&mut cargo, &self.target);
        cargo
    }

    /// Cargo goes by file times, and takes folders whose packages share a name for one another. So a user's folder is
    /// always compiled anew; a generated package has a name of its own, and has just been written.
    pub fn forget_folders(&self) -> Result<()> {
        for package in self.packages.iter().filter(|package| !package.folder.starts_with(self.root)) {
            // If this fails, so does the build, with the same message.
            let cleaned = self.command("clean").args(["--package", &package.name]).output();
            cleaned.map_err(|error| toolchain::cannot_start("cargo", &error))?;
        }
        Ok(())
    }

    pub fn build(&self, label: &str) -> Result<Built> {
        self.forget_folders()?;
        let mut log = tempfile::tempfile_in(self.root).map_err(cannot("write in", self.root))?;
        let mut cargo = self.command("build");
        cargo.args(["--quiet", "--message-format=json", "--color=never"]).stdout(Stdio::piped());
        cargo.stderr(log.try_clone().map_err(cannot("write in", self.root))?);
        let mut child = cargo.spawn().map_err(|error| toolchain::cannot_start("cargo", &error))?;

        let (mut transcript, mut reported) = (Transcript::default(), Instant::now());
        for line in
            child.stdout.take().into_iter().flat_map(|stdout| BufReader::new(stdout).split(b'\n')).map_while(Result::ok)
        {
            self.note(&serde_json::from_slice(&line).unwrap_or_default(), &mut transcript);
            if reported.elapsed() > PROGRESS_EVERY {
                notice::progress(format_args!(
                    "Compiling {label}: {} dependencies done (they compile only once)",
                    transcript.compiled
                ));
                reported = Instant::now();
            }
        }
        if !child.wait().is_ok_and(|status| status.success()) {
            if transcript.errors.is_empty() {
                let _ = log.rewind().and_then(|()| log.read_to_string(&mut transcript.errors));
            }
            return Err(Error::new(format!("Cannot compile {label}:\n\n{}", transcript.errors.trim_end())));
        }
        let [executable] = &transcript.executables[..] else {
            let count = transcript.executables.len();
            return Err(Error::new(format!(
                "Cannot use {label}: a module's package must have one binary, not {count}."
            )));
        };
        Ok(Built { inputs: self.inputs(executable, transcript.manifests)?, executable: executable.clone() })
    }

    fn note(&self, message: &Value, transcript: &mut Transcript) {
        if message["reason"] == "compiler-artifact" {
            transcript.compiled +=
                usize::from(message["fresh"] == false && message["target"]["kind"][0] != "custom-build");
            transcript.executables.extend(message["executable"].as_str().map(PathBuf::from));
            if message["package_id"].as_str().is_some_and(|id| id.starts_with("path+")) {
                transcript.manifests.extend(message["manifest_path"].as_str().map(PathBuf::from));
            }
        } else if let Some(rendered) = message["message"]["rendered"].as_str() {
            let rendered: String = rendered.lines().map(|line| self.relocate_in(line) + "\n").collect();
            match message["message"]["level"].as_str() {
                Some("warning") => notice::progress(rendered.trim_end()),
                Some("failure-note") => {}
                _ => transcript.errors.push_str(&rendered),
            }
        }
    }

    /// Rewrites the path in a line such as `  --> library/x.rs:3:5`.
    fn relocate_in(&self, line: &str) -> String {
        let arrow = ["--> ", "::: "].into_iter().find_map(|arrow| line.trim_start().strip_prefix(arrow));
        let Some(place) = arrow else { return line.to_owned() };
        format!("{}{}", &line[..line.len() - place.len()], self.users_path(place.as_ref()).display())
    }

    fn users_path(&self, path: &Path) -> PathBuf {
        let path = self.folder().join(path);
        let mut mirrors = self.packages.iter().filter_map(|package| package.mirror.as_ref());
        let original = mirrors.find_map(|(mirror, original)| Some(original.join(path.strip_prefix(mirror).ok()?)));
        paths::absolute(&original.unwrap_or(path))
    }

    /// Beside a binary, cargo lists for `make` the sources of all local packages.
    fn inputs(&self, executable: &Path, manifests: Vec<PathBuf>) -> Result<Vec<PathBuf>> {
        let rule = files::read(&executable.with_added_extension("d"))?;
        let rule = text::from_bytes(&rule).replace("\\ ", "\0");
        let sources =
            rule.split_ascii_whitespace().skip(1).map(|word| PathBuf::from(&*text::to_os(&word.replace('\0', " "))));
        let all =
            sources.chain(manifests).chain([LOCK, MANIFEST].map(PathBuf::from)).map(|path| self.users_path(&path));
        let mut inputs: Vec<_> = all.filter(|path| !path.starts_with(self.root) && path.exists()).collect();
        inputs.sort();
        inputs.dedup();
        Ok(inputs)
    }
}
