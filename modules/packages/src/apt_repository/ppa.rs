//! Launchpad's personal package archives.

use ferrible_modules_facts::Distribution;
use ferrible_modules_net::http;
use ferrible_sdk::files::{Attributes, Mode, Staged};
use ferrible_sdk::prelude::*;
use ferrible_sdk::serde_json;

use super::sources::underscored;
use crate::openpgp;

pub struct Ppa {
    owner: String,
    name: String,
    codename: String,
}

impl Ppa {
    pub fn parse(repo: &str, codename: Option<&str>) -> Option<Self> {
        let path = repo.strip_prefix("ppa:")?;
        let (owner, name) = path.split_once('/').unwrap_or((path, "ppa"));
        let codename = codename.map_or_else(|| Distribution::detect().release, str::to_owned);
        Some(Self { owner: owner.into(), name: name.into(), codename })
    }

    pub fn source_line(&self) -> String {
        format!("deb https://ppa.launchpadcontent.net/{}/{}/ubuntu {} main", self.owner, self.name, self.codename)
    }

    pub fn file_stem(&self) -> String {
        underscored(&format!("ppa {} {} {}", self.owner, self.name, self.codename))
    }

    /// Has apt trust the key that Launchpad names for the archive.
    pub fn trust(&self, validate_certs: bool) -> Result<()> {
        let url = format!("https://api.launchpad.net/1.0/~{}/+archive/{}", self.owner, self.name);
        let about = http::fetch(&url, validate_certs).context("failed to fetch PPA information")?;
        let about: Value = serde_json::from_slice(&about).context("failed to read PPA information")?;
        let fingerprint = about["signing_key_fingerprint"].as_str().and_then(openpgp::identifier);
        let fingerprint = fingerprint.context("Launchpad names no signing key for this PPA")?;
        let url = format!("https://keyserver.ubuntu.com/pks/lookup?op=get&options=mr&search=0x{fingerprint}");
        let key = http::fetch(&url, validate_certs)?;
        if !openpgp::is_armored(&key) || openpgp::fingerprints(&key) != [fingerprint.as_str()] {
            bail!("the key server's answer is not the key {fingerprint}");
        }
        let path = format!("/etc/apt/trusted.gpg.d/{}.asc", self.file_stem());
        let attributes = Attributes::default().with_mode(Some(Mode::exact(0o644)));
        Staged::with_content(path.as_ref(), &key, &attributes)?.commit(&attributes)
    }
}
