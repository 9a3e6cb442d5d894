//! The versions that are to be had, each asked for once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ferrible_pycompat::version::Semantic;
use ferrible_value::{Error, ErrorKind, Result, Value, notice, paths};
use tempfile::TempDir;

use super::manifest::{self, Collection, is_collection};
use super::{Options, Requirement, build, constraint, root_of};
use crate::archive::unpack;
use crate::files::{At, field, inside, sha256};
use crate::{Installer, Server, git, http};

#[derive(Clone)]
pub(super) struct Candidate {
    pub collection: Collection,
    pub content: Content,
}

#[derive(Clone)]
pub(super) enum Content {
    Installed,
    Archive(PathBuf),
    Download { server: Rc<Server>, url: String, sha256: Option<String> },
}

impl Candidate {
    /// Downloads it to `folder`, if it isn't here yet.
    pub fn archive(&self, folder: &Path, installer: &Installer) -> Result<PathBuf> {
        match &self.content {
            Content::Installed => Err(Error::new("It has no archive.")),
            Content::Archive(path) => Ok(path.clone()),
            Content::Download { server, url, sha256: expected } => {
                let path = folder.join("download.tar.gz");
                (installer.say)(&format!("Downloading {}", http::without_credentials(url)));
                server.download(url, &path)?;
                match (expected, sha256(&path)?) {
                    (Some(expected), found) if *expected != found => {
                        Err(Error::new("Mismatch artifact hash with downloaded file"))
                    }
                    _ => Ok(path),
                }
            }
        }
    }
}

/// A version that a server lists.
#[derive(Clone)]
pub(super) struct Offer {
    pub version: String,
    pub order: Semantic,
    server: Rc<Server>,
    url: String,
}

pub(super) struct Sources<'a> {
    pub options: &'a Options,
    pub installer: &'a Installer<'a>,
    scratch: TempDir,
    servers: Vec<Rc<Server>>,
    fetched: HashMap<Requirement, Vec<Candidate>>,
    offers: HashMap<(String, Option<String>), Vec<Offer>>,
    details: HashMap<String, Option<Candidate>>,
}

impl<'a> Sources<'a> {
    pub fn new(options: &'a Options, installer: &'a Installer) -> Result<Sources<'a>> {
        Ok(Sources {
            options,
            installer,
            scratch: TempDir::new().at_path(&std::env::temp_dir())?,
            servers: installer.servers.iter().cloned().map(Rc::new).collect(),
            fetched: HashMap::new(),
            offers: HashMap::new(),
            details: HashMap::new(),
        })
    }

    pub fn installed(&self, name: &str) -> Option<Candidate> {
        let mut roots = std::iter::once(&self.options.destination).chain(&self.options.search_path);
        let collection = roots.find_map(|path| Collection::installed(&root_of(path).join(name.replace('.', "/"))))?;
        Some(Candidate { collection, content: Content::Installed })
    }

    /// What a repository, address or path holds.
    pub fn fetch(&mut self, requirement: &Requirement) -> Result<Vec<Candidate>> {
        if let Some(known) = self.fetched.get(requirement) {
            return Ok(known.clone());
        }
        let work = self.scratch.path().join(self.fetched.len().to_string());
        std::fs::create_dir(&work).at_path(&work)?;
        let mut path = work.join("fetched");
        match requirement {
            Requirement::Named { .. } => return Ok(Vec::new()),
            Requirement::Local(given) => path.clone_from(given),
            Requirement::Url(url) => self.installer.client.download(url, None, &path)?,
            Requirement::Git { url, version } => {
                let (url, folder) = url.split_once('#').unwrap_or((url, ""));
                git::clone(url, version.as_deref(), &path)?;
                path = inside(&path, folder.trim_matches('/'))?;
            }
        }
        let found = if path.is_dir() {
            let folders = if is_collection(&path) { vec![path] } else { paths::list(&path)? };
            folders
                .iter()
                .filter(|folder| is_collection(folder))
                .map(|folder| build(folder, &work, true))
                .collect::<Result<_>>()?
        } else {
            unpack(&path, &work.join("unpacked"))?;
            vec![(manifest::verify(&work.join("unpacked"))?, path)]
        };
        if found.is_empty() {
            return Err(Error::new("No galaxy.yml or MANIFEST.json was found, in the folder or one level below it."));
        }
        let candidates: Vec<_> = found
            .into_iter()
            .map(|(collection, path)| Candidate { collection, content: Content::Archive(path) })
            .collect();
        self.fetched.insert(requirement.clone(), candidates.clone());
        Ok(candidates)
    }

    /// Newest first. For one version, the servers keep their order.
    pub fn offers(&mut self, name: &str, only_from: Option<&str>) -> Result<Vec<Offer>> {
        let key = (name.to_owned(), only_from.map(String::from));
        if let Some(known) = self.offers.get(&key) {
            return Ok(known.clone());
        }
        let servers = match only_from {
            _ if self.options.offline => Vec::new(),
            None => self.servers.clone(),
            Some(source) => {
                let known = self.servers.iter().find(|server| server.is(source)).cloned();
                vec![known.unwrap_or_else(|| Rc::new(Server::anonymous(source, self.installer.client.clone())))]
            }
        };
        let mut offers = Vec::new();
        for server in servers {
            // A server that fails is an error: going on to the next could install a stranger's collection of that name.
            let Some(api) = server.api(&["v3", "v2"])? else { continue };
            let base = format!("{api}collections/{}/versions/", name.replace('.', "/"));
            let entries = match server.list(format!("{base}?limit=100")) {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                entries => entries?,
            };
            offers.extend(entries.iter().filter_map(|entry| {
                let version = field(entry, "version")?;
                Some(Offer {
                    order: Semantic::parse(&version).ok()?,
                    url: format!("{base}{version}/"),
                    server: server.clone(),
                    version,
                })
            }));
        }
        offers.sort_by(|a, b| b.order.cmp(&a.order));
        self.offers.insert(key, offers.clone());
        Ok(offers)
    }

    /// `None` when it needs another version of ansible-core.
    pub fn details(&mut self, name: &str, offer: &Offer) -> Result<Option<Candidate>> {
        if let Some(known) = self.details.get(&offer.url) {
            return Ok(known.clone());
        }
        let details = offer.server.get(&offer.url)?;
        let dependencies = manifest::dependencies(details.get("metadata").unwrap_or(&Value::None));
        let collection = Collection { name: name.into(), version: offer.version.clone(), dependencies };
        let link = field(&details, "download_url")
            .ok_or_else(|| Error::new(format_args!("{collection} has no download_url.")))?;
        let sha256 = details.get("artifact").and_then(|artifact| field(artifact, "sha256"));
        let content = Content::Download { server: offer.server.clone(), url: http::follow(&offer.url, &link), sha256 };
        let candidate = match (field(&details, "requires_ansible"), &self.options.ansible_version) {
            (Some(range), Some(ours)) if !constraint::allows_ansible(&range, ours) => {
                notice::warn(format_args!("Passing over {collection}, which requires ansible-core {range}."));
                None
            }
            _ => Some(Candidate { collection, content }),
        };
        self.details.insert(offer.url.clone(), candidate.clone());
        Ok(candidate)
    }
}
