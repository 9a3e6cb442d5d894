//! The source files that a Python module needs on a host.

mod result;

use std::collections::{BTreeSet, HashMap};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ferrible_playbook::find::{Finder, Kind, split_name};
use ferrible_value::{Error, Result};
use parking_lot::Mutex;
use sha2::{Digest, Sha256};

pub use self::result::plain_result;
use crate::{Installation, imports};

const CORE_UTILS: &str = "ansible.module_utils.";

/// Source files that travel together, at most once for each host.
pub struct Bundle {
    pub name: String,
    pub hash: String,
    /// Paths and sources in turn, each ended by a NUL; deflated.
    pub packed: Arc<[u8]>,
}

pub struct ModuleCode {
    /// Its name as Python imports it.
    pub name: String,
    pub bundles: Vec<Arc<Bundle>>,
}

/// What a run has gathered so far.
#[derive(Default)]
pub struct Libraries {
    core: OnceLock<Result<Arc<Bundle>>>,
    modules: Mutex<HashMap<Version, Arc<ModuleCode>>>,
}

/// A module's path and its source, since a play may rewrite a module.
type Version = (PathBuf, Vec<u8>);

impl Bundle {
    fn new(name: &str, files: &[(String, Vec<u8>)]) -> Result<Arc<Bundle>> {
        let parts = files.iter().flat_map(|(path, source)| [path.as_bytes(), b"\0", source, b"\0"]);
        let mut packer = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::fast());
        packer.write_all(&parts.collect::<Vec<_>>().concat()).map_err(Error::new)?;
        let packed = packer.finish().map_err(Error::new)?;
        Ok(Arc::new(Bundle {
            name: name.to_owned(),
            hash: hex::encode(&Sha256::digest(&packed)[..16]),
            packed: packed.into(),
        }))
    }
}

impl Libraries {
    pub fn module(&self, path: &Path, finder: &Finder, installation: &Installation) -> Result<Arc<ModuleCode>> {
        let key = (path.to_owned(), read(path)?);
        let mut modules = self.modules.lock();
        if let Some(known) = modules.get(&key) {
            return Ok(known.clone());
        }
        let name = import_name(path, finder);
        let mut bundles = vec![self.core.get_or_init(|| core(installation, finder)).clone()?];
        let mut unread = vec![Source { name: name.clone(), is_package: false, text: key.1.clone() }];
        let mut seen = BTreeSet::new();
        while let Some(source) = unread.pop() {
            for wanted in imports::names(&String::from_utf8_lossy(&source.text), &source.name, source.is_package) {
                if wanted != name && seen.insert(wanted.clone()) {
                    unread.extend(find(&wanted, finder, installation)?);
                }
            }
            let file =
                format!("{}{}.py", source.name.replace('.', "/"), if source.is_package { "/__init__" } else { "" });
            bundles.push(Bundle::new(&file, &[(file.clone(), source.text)])?);
        }
        Ok(modules.entry(key).or_insert(Arc::new(ModuleCode { name, bundles })).clone())
    }
}

struct Source {
    name: String,
    is_package: bool,
    text: Vec<u8>,
}

fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|error| Error::new(format!("Cannot read {}: {error}", path.display())))
}

/// A collection's module keeps its place, so that its relative imports work.
fn import_name(path: &Path, finder: &Finder) -> String {
    let in_collection =
        finder.collection_holding(path).and_then(|name| finder.collection(&name)).and_then(|collection| {
            let within = path.strip_prefix(&collection.path).ok()?.with_extension("");
            Some(format!("ansible_collections.{}.{}", collection.name, within.to_str()?.replace('/', ".")))
        });
    in_collection.unwrap_or_else(|| {
        format!("ansible.legacy.{}", path.file_stem().unwrap_or_default().to_string_lossy().replace('.', "_"))
    })
}

/// All of `ansible.module_utils`, since it imports parts of itself by name at run time. A user's file of the same
/// name replaces one of its own.
fn core(installation: &Installation, finder: &Finder) -> Result<Arc<Bundle>> {
    let folder = installation.package.join("module_utils");
    let package = format!("__version__ = {:?}\n__author__ = 'Ansible, Inc.'\n", installation.version);
    let mut files = vec![("ansible/__init__.py".to_owned(), package.into_bytes())];
    let own_folders: Vec<_> = finder.folders(Kind::ModuleUtils).into_iter().filter(|folder| folder.is_dir()).collect();
    for entry in walkdir::WalkDir::new(&folder)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| entry.file_name() != "__pycache__")
    {
        let path = entry.map_err(Error::new)?.into_path();
        if let (true, Ok(within)) =
            (path.extension().is_some_and(|extension| extension == "py"), path.strip_prefix(&folder))
        {
            let own = own_folders
                .iter()
                .map(|folder| folder.join(within))
                .find(|own| own.is_file() && !own.ends_with("__init__.py"));
            files.push((format!("ansible/module_utils/{}", within.display()), read(own.as_ref().unwrap_or(&path))?));
        }
    }
    Bundle::new("ansible-core", &files)
}

/// The file behind an imported name, unless it is ansible-core's own, or the name is not a file's at all.
fn find(name: &str, finder: &Finder, installation: &Installation) -> Result<Option<Source>> {
    let (stems, routed_as): (Vec<PathBuf>, _) = if let Some(rest) = name.strip_prefix(CORE_UTILS) {
        let within = rest.replace('.', "/");
        let own = installation.package.join("module_utils").join(&within);
        // Below a file, a name is a function's or a class's.
        if locate(&own).is_some() || own.parent().and_then(locate).is_some_and(|(_, is_package)| !is_package) {
            return Ok(None);
        }
        (
            finder.folders(Kind::ModuleUtils).iter().map(|folder| folder.join(&within)).collect(),
            Some(format!("ansible.builtin.{rest}")),
        )
    } else if let ["ansible_collections", namespace, collection, rest] = name.splitn(4, '.').collect::<Vec<_>>()[..]
        && let Some(collection) = finder.collection(&format!("{namespace}.{collection}"))
    {
        let routed_as =
            rest.strip_prefix("plugins.module_utils.").map(|utility| format!("{}.{utility}", collection.name));
        (vec![collection.resource("", rest)], routed_as)
    } else {
        return Ok(None);
    };
    if let Some((path, is_package)) = stems.iter().find_map(|stem| locate(stem)) {
        return Ok(Some(Source { name: name.to_owned(), is_package, text: read(&path)? }));
    }
    let Some(routed_as) = routed_as else { return Ok(None) };
    let Some(target) = finder.moved(Kind::ModuleUtils, &routed_as)? else { return Ok(None) };
    let target = match target.splitn(3, '.').collect::<Vec<_>>()[..] {
        ["ansible_collections", ..] => target.clone(),
        ["ansible", "builtin", rest] => format!("{CORE_UTILS}{rest}"),
        [namespace, collection, rest] => {
            format!("ansible_collections.{namespace}.{collection}.plugins.module_utils.{rest}")
        }
        _ => return Ok(None),
    };
    let collection = target.strip_prefix("ansible_collections.").and_then(split_name).map(|(collection, _)| collection);
    let text = match collection.filter(|collection| finder.collection(collection).is_none()) {
        Some(absent) => format!("raise ImportError('unable to locate collection {absent}', name=__name__)\n"),
        None => format!("import sys\nimport {target} as moved\nsys.modules[__name__] = moved\n"),
    };
    Ok(Some(Source { name: name.to_owned(), is_package: true, text: text.into_bytes() }))
}

/// A package goes before a file of the same name, as in Python.
fn locate(stem: &Path) -> Option<(PathBuf, bool)> {
    [(stem.join("__init__.py"), true), (stem.with_added_extension("py"), false)]
        .into_iter()
        .find(|(path, _)| path.is_file())
}
