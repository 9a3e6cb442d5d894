//! Reads the project's own files: decrypted, trusted, and parsed once.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ferrible_pycompat::text;
use parking_lot::Mutex;

use crate::vault::{self, Keyring};
use crate::yaml::{Duplicates, Reader};
use crate::{Error, ErrorKind, Result, Source, Value, paths};

/// Links can make a folder hold itself.
const MAX_FOLDER_DEPTH: usize = 32;

pub struct Loader {
    keyring: Arc<Keyring>,
    duplicates: Duplicates,
    extensions: Vec<String>,
    /// A cell for each file, so that threads which want the same one wait for a single parse.
    cache: Mutex<HashMap<PathBuf, Arc<OnceLock<Result<Value>>>>>,
}

impl Default for Loader {
    fn default() -> Loader {
        Loader::new(Arc::default())
    }
}

impl Loader {
    pub fn new(keyring: Arc<Keyring>) -> Loader {
        let extensions = [".yml", ".yaml", ".json"].map(String::from).into();
        Loader { keyring, duplicates: Duplicates::Warn, extensions, cache: Mutex::default() }
    }

    /// `extensions` are those of variable files, each with its dot.
    #[must_use]
    pub fn with_settings(self, duplicates: Duplicates, extensions: Vec<String>) -> Loader {
        Loader { duplicates, extensions, ..self }
    }

    pub fn keyring(&self) -> &Arc<Keyring> {
        &self.keyring
    }

    /// A YAML or JSON file, as it was when first loaded. An empty one is `None`.
    pub fn load(&self, path: &Path) -> Result<Value> {
        let cell = self.cache.lock().entry(path.to_owned()).or_default().clone();
        let loaded = cell.get_or_init(|| self.load_fresh(path)).clone();
        if loaded.is_err() {
            // A later task may yet write the file.
            self.cache.lock().remove(path);
        }
        loaded
    }

    /// A YAML or JSON file, as it is now.
    pub fn load_fresh(&self, path: &Path) -> Result<Value> {
        let (text, source) = self.read_source(path)?;
        self.load_text(&text, source)
    }

    /// YAML or JSON that the operator wrote.
    pub fn load_text(&self, text: &str, source: Source) -> Result<Value> {
        self.reader(source).json_or_yaml(text)
    }

    pub fn reader(&self, source: Source) -> Reader {
        Reader { source: Some(source), trusted: true, keys: Some(self.keyring.clone()), duplicates: self.duplicates }
    }

    /// A file's text without its byte order mark, and a source that shows the text only if it wasn't encrypted.
    pub fn read_source(&self, path: &Path) -> Result<(Arc<str>, Source)> {
        let (bytes, was_encrypted) = self.open(path)?;
        let text: Arc<str> = text::from_bytes(bytes.strip_prefix(crate::BOM).unwrap_or(&bytes)).into();
        let source = Source::file(paths::absolute(path), (!was_encrypted).then(|| text.clone()));
        Ok((text, source))
    }

    /// A file's bytes, decrypted if it is a vault.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        Ok(self.open(path)?.0)
    }

    pub fn read_text(&self, path: &Path) -> Result<String> {
        Ok(String::from_utf8(self.read(path)?).unwrap_or_else(|error| text::from_bytes(error.as_bytes()).into()))
    }

    fn open(&self, path: &Path) -> Result<(Vec<u8>, bool)> {
        let bytes = std::fs::read(path).map_err(|error| unreadable(path, &error))?;
        if !vault::is_encrypted(&bytes) {
            return Ok((bytes, false));
        }
        let plain = self.keyring.decrypt(&bytes);
        Ok((plain.map_err(|error| error.at(Source::file(paths::absolute(path), None).at(0, 0)))?, true))
    }

    /// The variable files that `name` stands for in `folder`: a file, with or without an extension, or a folder of them.
    pub fn find_vars_files(&self, folder: &Path, name: &str) -> Result<Vec<PathBuf>> {
        let extensions: Vec<_> = std::iter::once("").chain(self.extensions.iter().map(String::as_str)).collect();
        self.find_files(folder, name, &extensions, true)
    }

    /// The first of `name` with each extension that exists. A folder gives all that is in it, sorted.
    pub fn find_files(
        &self,
        folder: &Path,
        name: &str,
        extensions: &[&str],
        allow_folder: bool,
    ) -> Result<Vec<PathBuf>> {
        let mut found = Vec::new();
        for extension in extensions {
            let dot = if extension.is_empty() || extension.contains('.') { "" } else { "." };
            let path = folder.join(text::to_os(&format!("{name}{dot}{extension}")));
            match path.metadata() {
                Ok(metadata) if !metadata.is_dir() => found.push(path),
                Ok(_) if allow_folder => gather(&path, extensions, 0, &mut found)?,
                _ => continue,
            }
            break;
        }
        Ok(found)
    }
}

fn gather(folder: &Path, extensions: &[&str], depth: usize, found: &mut Vec<PathBuf>) -> Result<()> {
    if depth > MAX_FOLDER_DEPTH {
        return Err(Error::new(format_args!(
            "Folders are nested more than {MAX_FOLDER_DEPTH} deep at '{}'.",
            folder.display()
        )));
    }
    for path in paths::list(folder)? {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with('.') || name.ends_with('~') {
            continue;
        }
        match name.rfind('.') {
            None if path.is_dir() => gather(&path, extensions, depth + 1, found)?,
            dot if dot.is_none_or(|dot| extensions.contains(&&name[dot..])) && path.is_file() => found.push(path),
            _ => {}
        }
    }
    Ok(())
}

fn unreadable(path: &Path, error: &io::Error) -> Error {
    let path = paths::absolute(path);
    if error.kind() == io::ErrorKind::NotFound {
        let cause = format!("Could not find or access '{}' on the Ansible Controller.", path.display());
        Error::of(ErrorKind::NotFound, cause).context("Unable to retrieve file contents.")
    } else {
        Error::parse(format_args!("An error occurred while trying to read the file '{}': {error}", path.display()))
    }
}
