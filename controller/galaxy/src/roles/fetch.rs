//! Brings a role's files to a work folder.

use std::cmp::Ordering;
use std::path::{Path, PathBuf};

use ferrible_pycompat::version::Loose;
use ferrible_value::{Error, Result, Value, paths};
use walkdir::WalkDir;

use super::{Options, Requirement, meta_file};
use crate::archive::{refuse_escaping_links, unpack};
use crate::files::{At, field, items};
use crate::{Installer, Server, git, http};

/// The role's folder, somewhere in `work`, and its version.
pub(super) fn fetch(
    role: &Requirement,
    work: &Path,
    options: &Options,
    installer: &Installer,
) -> Result<(PathBuf, Option<String>)> {
    let (content, download) = (work.join("content"), work.join("download"));
    let mut version = role.version.clone();
    let local = paths::resolve(&role.source, None);
    if role.is_git {
        git::clone(&role.source, version.as_deref(), &content)?;
        if !options.keep_git {
            std::fs::remove_dir_all(content.join(".git")).at_path(&content)?;
        }
    } else if local.is_file() {
        unpack(&local, &content)?;
    } else {
        let announce =
            |url: &str| (installer.say)(&format!("- downloading role from {}", http::without_credentials(url)));
        if http::is_url(&role.source) {
            announce(&role.source);
            installer.client.download(&role.source, None, &download)?;
        } else {
            let (server, url, release) = find_on_galaxy(role, installer)?;
            announce(&url);
            server.download(&url, &download)?;
            version = Some(release);
        }
        unpack(&download, &content)?;
    }
    // An archive of a repository has the role one folder down.
    let folders =
        WalkDir::new(&content).sort_by_file_name().into_iter().flatten().filter(|entry| entry.file_type().is_dir());
    let root = folders.filter(|folder| meta_file(folder.path(), "main").is_some()).min_by_key(|folder| folder.depth());
    let root = root.ok_or_else(|| Error::new("this role does not appear to have a meta/main.yml file."))?.into_path();
    refuse_escaping_links(&root)?;
    Ok((root, version))
}

/// The server that has the role, its archive's address, and the version in that.
fn find_on_galaxy<'a>(role: &Requirement, installer: &'a Installer) -> Result<(&'a Server, String, String)> {
    let invalid = || Error::new("Invalid role name. Give OWNER.NAME, git+URL, or an archive's address or path.");
    let (owner, name) = role.on_galaxy().ok_or_else(invalid)?;
    (installer.say)(&format!("- downloading role '{name}', owned by {owner}"));
    for server in &installer.servers {
        let Some(api) = server.api(&["v1"])? else { continue };
        let found = server.get(&format!("{api}roles/?owner__username={owner}&name={name}"))?;
        let Some(found) = items(&found, "results").first() else { continue };
        let about = |key| field(found, key).unwrap_or_default();
        let releases = server.list(format!("{api}roles/{}/versions/?page_size=50", about("id")))?;
        let names: Vec<_> = releases.iter().filter_map(|release| field(release, "name")).collect();
        let branch = field(found, "github_branch").unwrap_or_else(|| "master".into());
        let version = match &role.version {
            Some(wanted) if names.is_empty() || names.contains(wanted) || *wanted == branch => wanted.clone(),
            Some(wanted) => {
                let available = names.join(", ");
                return Err(Error::new(format_args!("the version {wanted} is not among those available: {available}")));
            }
            None => newest(&names)?.unwrap_or(&branch).clone(),
        };
        let is_chosen = |release: &&Value| field(release, "name").as_ref() == Some(&version);
        let url =
            releases.iter().find(is_chosen).and_then(|release| field(release, "download_url")).unwrap_or_else(|| {
                format!("https://github.com/{}/{}/archive/{version}.tar.gz", about("github_user"), about("github_repo"))
            });
        return Ok((server, http::follow(&api, &url), version));
    }
    Err(Error::new(format_args!("sorry, {} was not found on any Galaxy server.", role.source)))
}

fn newest(versions: &[String]) -> Result<Option<&String>> {
    let parse = |version: &str| Loose::new(version.trim_start_matches('v'));
    versions.iter().try_fold(None, |newest: Option<&String>, version| {
        match newest.map_or(Ok(Ordering::Greater), |newest| parse(version).compare(&parse(newest))) {
            Ok(Ordering::Greater) => Ok(Some(version)),
            Ok(_) => Ok(newest),
            Err(_) => Err(Error::new(format_args!(
                "The role's versions can't be compared; name one of {}.",
                versions.join(", ")
            ))),
        }
    })
}
