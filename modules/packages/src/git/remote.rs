//! What a `version` means on the remote.

use ferrible_sdk::command::Command;
use ferrible_sdk::prelude::*;

#[derive(PartialEq)]
pub enum Kind {
    Branch,
    Tag,
    /// A commit, `HEAD`, or a ref that only a `refspec` brings.
    Other,
}

pub struct Target {
    pub name: String,
    pub kind: Kind,
    pub commit: String,
}

impl Target {
    /// Asks the remote, in one connection. For `HEAD`, a checkout follows the branch that it is on.
    pub fn find(git: Command, url: &str, version: &str, checked_out: Option<&str>) -> Result<Self> {
        let name = checked_out.filter(|_| version == "HEAD").unwrap_or(version);
        let (branch, tag, tagged) =
            (format!("refs/heads/{name}"), format!("refs/tags/{name}"), format!("refs/tags/{name}^{{}}"));
        let listed = git.args(["ls-remote", "--symref", "--", url, "HEAD", &branch, &tag, &tagged]).check()?.stdout;
        let values = |wanted: &str| -> Vec<&str> {
            listed
                .lines()
                .filter_map(|line| line.split_once('\t'))
                .filter(|row| row.1 == wanted)
                .map(|row| row.0)
                .collect()
        };
        let target = |name: &str, kind, commit: &str| Self { name: name.into(), kind, commit: commit.into() };
        if name == "HEAD" {
            return match values("HEAD")[..] {
                [link, commit] => Ok(target(link.trim_start_matches("ref: refs/heads/"), Kind::Branch, commit)),
                [commit] => Ok(target(name, Kind::Other, commit)),
                _ => bail!("Could not determine remote revision for HEAD"),
            };
        }
        Ok(match (values(&branch).pop(), values(&tagged).pop().or(values(&tag).pop())) {
            (Some(commit), _) => target(name, Kind::Branch, commit),
            _ if version == "HEAD" => {
                bail!("the checkout is on the branch {name}, which the remote lacks: set version")
            }
            (None, Some(commit)) => target(name, Kind::Tag, commit),
            (None, None) => target(name, Kind::Other, name),
        })
    }
}

pub fn password(url: &str) -> Option<&str> {
    let authority = url.split_once("://")?.1.split('/').next()?;
    Some(authority.rsplit_once('@')?.0.split_once(':')?.1)
}

pub fn is_same_url(a: &str, b: &str) -> bool {
    let plain = |url: &str| {
        let url = url.trim_start_matches("file://").trim_end_matches('/');
        url.strip_suffix("/.git").unwrap_or(url).to_owned()
    };
    plain(a) == plain(b)
}
