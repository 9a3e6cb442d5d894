//! A user's source as a Cargo package: a folder is one already, and a single file gets one generated around it.

use std::fs;
use std::path::{Path, PathBuf};

use ferrible_value::{Error, Result};
use toml::{Table, Value, toml};

use crate::files::{self, cannot};
use crate::{front_matter, sdk};

pub(crate) const MANIFEST: &str = "Cargo.toml";
pub(crate) const LOCK: &str = "Cargo.lock";

pub fn is_rust_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "rs") || path.join(MANIFEST).is_file()
}

/// A source, with the text of its main file: the `.rs` file, or the folder's manifest.
pub(crate) struct Source {
    pub path: PathBuf,
    pub is_folder: bool,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Module,
    Plugins,
    /// Either, under `cargo test`, which brings its own `main`.
    Tested,
}

pub(crate) struct Package {
    pub name: String,
    pub folder: PathBuf,
    /// The root of the library, for a package of filters or tests.
    pub library: PathBuf,
    /// For a single file: the generated folder that stands in for the user's, and the user's.
    pub mirror: Option<(PathBuf, PathBuf)>,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        let (path, is_folder) = (ferrible_value::paths::absolute(path), path.is_dir());
        let text = files::read_text(&if is_folder { path.join(MANIFEST) } else { path.clone() })?;
        Ok(Self { path, is_folder, text })
    }

    pub fn name(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The folder that its relative paths start from.
    pub fn base(&self) -> &Path {
        self.path.parent().filter(|_| !self.is_folder).unwrap_or(&self.path)
    }

    fn invalid(&self, problem: impl std::fmt::Display) -> Error {
        Error::new(format!("Cannot use {}: {problem}", self.path.display()))
    }

    /// The file that holds a library's public functions.
    pub fn library_root(&self) -> Result<PathBuf> {
        if !self.is_folder {
            return Ok(self.path.clone());
        }
        let manifest: Table = self.text.parse().map_err(|error| self.invalid(error))?;
        Ok(self.path.join(setting(&manifest, "lib", "path").unwrap_or("src/lib.rs")))
    }

    pub fn package(&self, role: Role, root: &Path) -> Result<Package> {
        if !self.is_folder {
            return self.generate(role, root);
        }
        let manifest: Table = self.text.parse().map_err(|error| self.invalid(error))?;
        let name =
            setting(&manifest, "package", "name").ok_or_else(|| self.invalid("its Cargo.toml names no [package]"))?;
        Ok(Package { name: name.to_owned(), folder: self.path.clone(), library: self.library_root()?, mirror: None })
    }

    /// Stable rustc refuses front matter, so it compiles a copy without it. The copy stands among links to the file's
    /// neighbours, which keeps `mod` and `include_str!` working.
    fn generate(&self, role: Role, root: &Path) -> Result<Package> {
        let front_matter::Parts { manifest, mut code } =
            front_matter::split(&self.text).map_err(|error| self.invalid(error))?;
        let has_main = code.lines().any(|line| {
            line.trim_start().trim_start_matches("pub ").trim_start_matches("async ").starts_with("fn main(")
        });
        if role == Role::Module && !has_main {
            code.push_str("\nfn main() { ferrible_sdk::main(run) }\n");
        }
        let word: String =
            self.name().chars().map(|c| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '_' }).collect();
        let name = format!(
            "{}_{}",
            word.trim_start_matches(|c: char| c.is_ascii_digit()),
            &files::hash([self.path.as_os_str().as_encoded_bytes()])[..8]
        );
        let folder = root.join("packages").join(&name);

        // It has the name of the user's folder, so that a panic reads "at library/NAME.rs:12".
        let mirror = folder.join(self.base().file_name().unwrap_or("source".as_ref()));
        let copy = mirror.join(self.path.file_name().unwrap_or_default());
        let _ = fs::remove_dir_all(&mirror);
        files::write(&copy, code)?;
        for neighbour in ferrible_value::paths::list(self.base())?.iter().filter(|path| **path != self.path) {
            let link = mirror.join(neighbour.file_name().unwrap_or_default());
            std::os::unix::fs::symlink(neighbour, &link).map_err(cannot("create", &link))?;
        }

        let mut manifest: Table =
            manifest.parse().map_err(|error| self.invalid(format!("in its front matter, {error}")))?;
        anchor_paths(&mut manifest, self.base());
        let file = copy.strip_prefix(&folder).unwrap_or(&copy).to_string_lossy().into_owned();
        let crate_name = name.clone();
        merge(&mut manifest, defaults(&name));
        merge(
            &mut manifest,
            toml! {
                [dependencies]
                serde = { version = "1", features = ["derive"] }
                serde_json = "1"
            },
        );
        match role {
            Role::Module | Role::Tested => merge(&mut manifest, toml!(bin = [{ name = crate_name, path = file }])),
            Role::Plugins => merge(&mut manifest, toml!(lib = { name = crate_name, path = file })),
        }
        if let Some(Value::Table(package)) = manifest.get_mut("package") {
            package.insert("name".into(), name.clone().into());
        }
        write_manifest(&folder, &manifest)?;
        Ok(Package { name, folder, library: copy, mirror: Some((mirror, self.base().to_owned())) })
    }
}

fn setting<'a>(manifest: &'a Table, table: &str, key: &str) -> Option<&'a str> {
    manifest.get(table)?.get(key)?.as_str()
}

/// What every generated manifest has. Cargo must not take the user's files for targets of its own accord.
pub(crate) fn defaults(name: &str) -> Table {
    let version = sdk::VERSION;
    toml! {
        [package]
        name = name
        edition = "2024"
        autolib = false
        autobins = false
        autoexamples = false
        autotests = false
        autobenches = false

        [dependencies]
        ferrible-sdk = { version = version }

        [workspace]
    }
}

/// Adds what `manifest` doesn't say itself.
pub(crate) fn merge(manifest: &mut Table, more: Table) {
    for (key, value) in more {
        match (manifest.get_mut(&key), value) {
            (Some(Value::Table(own)), Value::Table(more)) => merge(own, more),
            (Some(_), _) => {}
            (None, value) => drop(manifest.insert(key, value)),
        }
    }
}

/// A dependency's `path` starts at the user's folder, not at the generated one.
fn anchor_paths(table: &mut Table, base: &Path) {
    for (key, value) in table {
        match value {
            Value::String(path) if key == "path" => *path = base.join(&path).to_string_lossy().into_owned(),
            Value::Table(inner) => anchor_paths(inner, base),
            _ => {}
        }
    }
}

/// The lock file starts afresh only when ferrible's own has changed, so a user's dependencies stay where they are.
pub(crate) fn write_manifest(folder: &Path, manifest: &Table) -> Result<()> {
    files::write(&folder.join(MANIFEST), manifest.to_string())?;
    let seed = folder.join("seed.lock");
    if fs::read_to_string(&seed).ok().as_deref() != Some(sdk::LOCK) {
        files::write(&folder.join(LOCK), sdk::LOCK)?;
        files::write(&seed, sdk::LOCK)?;
    }
    Ok(())
}
