//! Which distribution this is, under the names that playbooks compare with.

use std::collections::HashMap;

use ferrible_sdk::command::find_bin;
use ferrible_sdk::prelude::*;

use crate::read;

/// `ID` in os-release, and Ansible's names for that distribution and its family.
const KNOWN: &[(&str, &str, &str)] = &[
    ("debian", "Debian", "Debian"),
    ("raspbian", "Debian", "Debian"),
    ("ubuntu", "Ubuntu", "Debian"),
    ("linuxmint", "Linux Mint", "Debian"),
    ("pop", "Pop!_OS", "Debian"),
    ("neon", "KDE neon", "Debian"),
    ("kali", "Kali", "Debian"),
    ("parrot", "Parrot", "Debian"),
    ("devuan", "Devuan", "Debian"),
    ("deepin", "Deepin", "Debian"),
    ("cumulus-linux", "Cumulus Linux", "Debian"),
    ("rhel", "RedHat", "RedHat"),
    ("centos", "CentOS", "RedHat"),
    ("fedora", "Fedora", "RedHat"),
    ("rocky", "Rocky", "RedHat"),
    ("almalinux", "AlmaLinux", "RedHat"),
    ("ol", "OracleLinux", "RedHat"),
    ("amzn", "Amazon", "RedHat"),
    ("cloudlinux", "CloudLinux", "RedHat"),
    ("eurolinux", "EuroLinux", "RedHat"),
    ("scientific", "Scientific", "RedHat"),
    ("virtuozzo", "Virtuozzo", "RedHat"),
    ("alinux", "Alibaba", "RedHat"),
    ("openEuler", "openEuler", "RedHat"),
    ("sles", "SLES", "Suse"),
    ("sles_sap", "SLES_SAP", "Suse"),
    ("sled", "SLED", "Suse"),
    ("sl-micro", "SL-Micro", "Suse"),
    ("opensuse-leap", "openSUSE Leap", "Suse"),
    ("opensuse-tumbleweed", "openSUSE Tumbleweed", "Suse"),
    ("opensuse-microos", "openSUSE MicroOS", "Suse"),
    ("arch", "Archlinux", "Archlinux"),
    ("archarm", "Archlinux", "Archlinux"),
    ("manjaro", "Archlinux", "Archlinux"),
    ("endeavouros", "Archlinux", "Archlinux"),
    ("alpine", "Alpine", "Alpine"),
    ("gentoo", "Gentoo", "Gentoo"),
    ("flatcar", "Flatcar", "Flatcar"),
    ("openwrt", "OpenWrt", "OpenWrt"),
];

/// The `distribution*` and `os_family` facts. What can't be told is `NA`.
pub struct Distribution {
    pub name: String,
    pub family: String,
    pub version: String,
    /// The code name; on SUSE, the service pack.
    pub release: String,
    minor_version: Option<String>,
    /// The file that Ansible names as its source, and what it calls that kind of file.
    source: Option<(&'static str, &'static str)>,
}

fn os_release(root: &Path) -> HashMap<String, String> {
    let path =
        ["etc/os-release", "usr/lib/os-release"].map(|path| root.join(path)).into_iter().find(|path| path.exists());
    path.map(read::assignments).unwrap_or_default()
}

fn capitalized(word: &str) -> String {
    word.chars().enumerate().map(|(at, letter)| if at == 0 { letter.to_ascii_uppercase() } else { letter }).collect()
}

impl Distribution {
    pub fn detect() -> Self {
        if cfg!(target_os = "macos") { Self::macos() } else { Self::under(Path::new("/")) }
    }

    pub fn major_version(&self) -> &str {
        self.version.split('.').next().unwrap_or_default()
    }

    fn macos() -> Self {
        let [version, release] =
            [sysinfo::System::os_version(), sysinfo::System::kernel_version()].map(Option::unwrap_or_default);
        Self { name: "MacOSX".into(), family: "Darwin".into(), version, release, minor_version: None, source: None }
    }

    fn under(root: &Path) -> Self {
        let fields = os_release(root);
        let field = |name: &str| fields.get(name).map(String::as_str);
        let id = field("ID").unwrap_or("OtherLinux");
        let (name, family) = match KNOWN.iter().find(|(known, ..)| *known == id) {
            Some(&(_, name, family)) => (name.to_owned(), family.to_owned()),
            None => {
                let name = field("NAME").map_or_else(|| capitalized(id), str::to_owned);
                (name.clone(), name)
            }
        };
        let in_brackets = || field("VERSION")?.split_once('(')?.1.split(')').next();
        let release =
            field("VERSION_CODENAME").or(field("UBUNTU_CODENAME")).or_else(in_brackets).unwrap_or("NA").to_owned();
        let version = field("VERSION_ID").unwrap_or("NA").to_owned();
        let source = (!fields.is_empty()).then_some(("/etc/os-release", "NA"));
        let mut found = Self { name, family, version, release, minor_version: None, source };
        found.refine(id, &|name| read::file(root.join("etc").join(name)));
        found
    }

    /// Adds what only a family's own files tell.
    fn refine(&mut self, id: &str, etc: &dyn Fn(&str) -> Option<String>) {
        let minor = |version: &str| version.split('.').nth(1).map(str::to_owned);
        self.source = Some(match (id, self.family.as_str()) {
            ("debian" | "raspbian", _) => {
                let point_release = etc("debian_version").unwrap_or_default();
                self.minor_version = minor(&point_release);
                if id == "debian"
                    && (self.minor_version.is_some() || (self.version == "NA" && !point_release.is_empty()))
                {
                    self.version = point_release;
                }
                ("/etc/os-release", "Debian")
            }
            ("pop" | "neon", _) => return,
            (_, "Debian") => ("/etc/os-release", "Debian"),
            ("amzn", _) => {
                self.minor_version = Some(minor(&self.version).unwrap_or_else(|| "NA".into()));
                ("/etc/os-release", "Amazon")
            }
            ("centos", _) => {
                let line = etc("centos-release").unwrap_or_default();
                if let Some(number) =
                    line.split(' ').find(|word| word.starts_with(|first: char| first.is_ascii_digit()))
                {
                    self.version = number.split('.').take(2).collect::<Vec<_>>().join(".");
                }
                if line.contains("Stream") {
                    self.release = "Stream".into();
                    ("/etc/centos-release", "CentOS")
                } else {
                    ("/etc/redhat-release", "RedHat")
                }
            }
            ("ol", _) => ("/etc/oracle-release", "OracleLinux"),
            (_, "RedHat") => ("/etc/redhat-release", "RedHat"),
            (_, "Suse") => {
                self.release =
                    minor(&self.version).unwrap_or_else(|| if id.starts_with("sle") { "0" } else { "" }.into());
                ("/etc/os-release", "SUSE")
            }
            (_, "Archlinux") => ("/etc/arch-release", "Archlinux"),
            (_, "Alpine") => {
                self.version = etc("alpine-release").unwrap_or_else(|| self.version.clone());
                ("/etc/alpine-release", "Alpine")
            }
            _ => return,
        });
    }

    fn facts(&self) -> Value {
        let mut facts = json!({
            "distribution": self.name,
            "distribution_release": self.release,
            "distribution_version": self.version,
            "distribution_major_version": self.major_version(),
            "os_family": self.family,
        });
        if let Some(minor) = &self.minor_version {
            facts["distribution_minor_version"] = json!(minor);
        }
        if let Some((path, variety)) = self.source {
            facts["distribution_file_path"] = json!(path);
            facts["distribution_file_variety"] = json!(variety);
            // Arch's file says nothing but by being there.
            if variety != "Archlinux" {
                facts["distribution_file_parsed"] = json!(true);
            }
        }
        match self.name.as_str() {
            "RedHat" => facts["distribution_file_search_string"] = json!("Red Hat"),
            "OracleLinux" => facts["distribution_file_search_string"] = json!("Oracle Linux"),
            _ => {}
        }
        facts
    }
}

pub fn facts() -> Value {
    Distribution::detect().facts()
}

/// What `lsb_release` would say. On Debian and its kin that is a script, often Python's, over these same files.
pub fn lsb() -> Value {
    let from = |fields: &HashMap<String, String>, keys: [&str; 4]| keys.map(|key| fields.get(key).cloned());
    let own_file = read::assignments("/etc/lsb-release");
    let mut values = from(&own_file, ["DISTRIB_ID", "DISTRIB_RELEASE", "DISTRIB_DESCRIPTION", "DISTRIB_CODENAME"]);
    if values[0].is_none() && find_bin("lsb_release").is_some() {
        if read::exists("/etc/debian_version") {
            values = from(&os_release(Path::new("/")), ["ID", "VERSION_ID", "PRETTY_NAME", "VERSION_CODENAME"]);
            values[0] = values[0].as_deref().map(capitalized);
            values = values.map(|value| value.or_else(|| Some("n/a".to_owned())));
        } else if let Some(report) = read::output("lsb_release", &["-a"]) {
            let value = |name| read::pair(&report, name).map(|value| value.trim_matches('"').to_owned());
            values = ["Distributor ID", "Release", "Description", "Codename"].map(value);
        }
    }
    let major = values[1].as_deref().and_then(|release| release.split('.').next()).map(str::to_owned);
    let named = ["id", "release", "description", "codename", "major_release"]
        .into_iter()
        .zip(values.into_iter().chain([major]));
    json!({"lsb": named.filter_map(|(name, value)| Some((name.to_owned(), value?.into()))).collect::<Map>()})
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line has a distribution's files under `/etc`, and the facts that ansible-core 2.21 made of them.
    #[test]
    fn every_family_gets_ansibles_facts() {
        for line in include_str!("distributions.jsonl").lines() {
            let (case, root): (Value, _) = (serde_json::from_str(line).unwrap(), tempfile::tempdir().unwrap());
            std::fs::create_dir(root.path().join("etc")).unwrap();
            for (name, text) in case["etc"].as_object().unwrap() {
                std::fs::write(root.path().join("etc").join(name), text.as_str().unwrap()).unwrap();
            }
            assert_eq!(Distribution::under(root.path()).facts(), case["facts"]);
        }
    }
}
