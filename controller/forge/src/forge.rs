//! From a source to a program: out of the cache, or else through cargo.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use ferrible_config::{Config, settings};
use ferrible_value::{Result, notice};
use parking_lot::Mutex;

use crate::cache::{Program, Slot};
use crate::cargo::Cargo;
use crate::files::{self, cannot};
use crate::package::{Package, Role, Source};
use crate::{NATIVE_TARGET, helper, sdk, toolchain};

type Memo = Arc<OnceLock<Result<Program>>>;

/// One for each run, shared by its threads.
pub struct Forge {
    pub(crate) root: PathBuf,
    /// By source and target. A run keeps to the program, or the error, that it first got.
    modules: Mutex<HashMap<(PathBuf, String), Memo>>,
}

impl Forge {
    pub fn new(config: &Config) -> Self {
        Self { root: config.get(&settings::RUST_CACHE), modules: Mutex::default() }
    }

    /// A module as a static binary for hosts of the kind `target`, which is any Rust target of theirs.
    pub fn module(&self, path: &Path, target: &str) -> Result<Program> {
        let memo = Arc::clone(self.modules.lock().entry((path.to_owned(), toolchain::preferred(target))).or_default());
        let build = || {
            let (started, source) = (SystemTime::now(), Source::read(path)?);
            let slot = self.slot(source.base(), target, &[source.name().as_bytes(), source.text.as_bytes()]);
            let label = format!("the module {}", source.name());
            self.obtain(&slot, started, &label, target, &|| Ok(vec![source.package(Role::Module, &self.root)?]))
        };
        memo.get_or_init(build).clone()
    }

    /// The program that serves the functions of all these sources.
    pub(crate) fn helper(&self, paths: &[PathBuf]) -> Result<Program> {
        let started = SystemTime::now();
        let sources = paths.iter().map(|path| Source::read(path)).collect::<Result<Vec<_>>>()?;
        let identity =
            sources.iter().flat_map(|source| [source.path.as_os_str().as_encoded_bytes(), source.text.as_bytes()]);
        let slot = self.slot("/".as_ref(), NATIVE_TARGET, &identity.collect::<Vec<_>>());
        let label =
            format!("the filters and tests in {}", sources.iter().map(Source::name).collect::<Vec<_>>().join(", "));
        self.obtain(&slot, started, &label, NATIVE_TARGET, &|| helper::packages(&sources, &self.root))
    }

    fn slot<'a>(&self, base: &'a Path, target: &str, identity: &[&[u8]]) -> Slot<'a> {
        let target = toolchain::preferred(target);
        let common = [sdk::VERSION, sdk::HASH, sdk::LOCK, &target].map(str::as_bytes);
        Slot {
            folder: self.root.join("programs"),
            key: files::hash(common.into_iter().chain(identity.iter().copied())),
            base,
        }
    }

    fn obtain(
        &self,
        slot: &Slot<'_>,
        started: SystemTime,
        label: &str,
        target: &str,
        packages: &dyn Fn() -> Result<Vec<Package>>,
    ) -> Result<Program> {
        if let Some(program) = slot.find() {
            return Ok(program);
        }
        let _turn = self.take_turn()?;
        if let Some(program) = slot.find() {
            return Ok(program);
        }
        let packages = packages()?;
        let cargo = Cargo::new(&self.root, &packages, target)
            .map_err(|error| error.context(format!("Cannot compile {label}")))?;
        notice::progress(format_args!("Compiling {label} for {}", target.split('-').next().unwrap_or(target)));
        slot.store(&cargo.build(label)?, started)
    }

    /// One build at a time, among threads and runs alike: they share the generated packages and cargo's output.
    pub(crate) fn take_turn(&self) -> Result<File> {
        files::make_private_folder(&self.root)?;
        let path = self.root.join("lock");
        let lock = File::create(&path).map_err(cannot("create", &path))?;
        if lock.try_lock().is_err() {
            notice::progress("Waiting for another build of Rust modules");
            lock.lock().map_err(cannot("lock", &path))?;
        }
        Ok(lock)
    }
}
