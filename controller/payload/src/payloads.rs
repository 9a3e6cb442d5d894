//! The binaries that were embedded when the controller was built, and the index of their modules.

use std::io::Read;
use std::sync::OnceLock;

use ferrible_protocol::Blob;

use crate::Failure;

pub struct Payloads {
    pub platforms: &'static [Platform],
    pub modules: &'static [Builtin],
}

pub struct Platform {
    /// Rust's name for it, such as "x86_64-unknown-linux-musl".
    pub target: &'static str,
    pub core: Core,
    pub extra: Extra,
}

/// The session, and the modules that most runs use.
pub struct Core {
    pub(crate) packed: &'static [u8],
    /// The program that unpacks it on a host. Where there is none, it is sent whole.
    pub(crate) unpacker: Option<&'static [u8]>,
    pub hash: &'static str,
    whole: OnceLock<Option<Vec<u8>>>,
}

/// Heavy and rare modules, shipped only to a run that calls one: a deflated member of the embedded zip archive.
pub struct Extra {
    deflated: &'static [u8],
    crc32: u32,
    size: u32,
    pub hash: &'static str,
}

pub struct Builtin {
    pub name: &'static str,
    pub collection: &'static str,
    pub aliases: &'static [&'static str],
    /// JSON: the argument spec and the docs, as the SDK describes them.
    pub description: &'static str,
    /// Whether the extra binary has this module, or its heavy twin.
    pub extra: bool,
}

impl Payloads {
    /// A built-in module, by its short name or an alias, with or without its collection.
    pub fn find(&self, name: &str) -> Option<&'static Builtin> {
        let (collection, short) = name.rsplit_once('.').unwrap_or(("ansible.legacy", name));
        let named = |module: &&Builtin| module.name == short || module.aliases.contains(&short);
        self.modules.iter().filter(named).find(|module| ["ansible.legacy", module.collection].contains(&collection))
    }

    /// The binaries for a host whose `uname -sm` is this.
    pub(crate) fn platform(&self, uname: &str) -> Result<&'static Platform, Failure> {
        let fits = |platform: &&Platform| platform.unames().iter().any(|name| name == uname);
        self.platforms.iter().find(fits).ok_or_else(|| {
            let targets: Vec<_> = self.platforms.iter().map(|platform| platform.target).collect();
            Failure::Failed(format!(
                "This build of ferrible has no modules for {uname:.80}, only for {}. Add the host's Rust target with \
                 `rustup target add`, and install ferrible again.",
                targets.join(", ")
            ))
        })
    }
}

impl Platform {
    /// What `uname -sm` says on the hosts that can run these binaries.
    pub(crate) fn unames(&self) -> Vec<String> {
        let system = if self.target.contains("darwin") { "Darwin" } else { "Linux" };
        let machines = match self.target.split('-').next().unwrap_or_default() {
            "aarch64" => vec!["aarch64", "arm64"],
            "armv7" => vec!["armv7l", "armv8l"],
            "arm" => vec!["armv6l", "armv7l"],
            "powerpc64le" => vec!["ppc64le"],
            "riscv64gc" => vec!["riscv64"],
            other => vec![other],
        };
        machines.iter().map(|machine| format!("{system} {machine}")).collect()
    }
}

impl Core {
    pub const fn new(packed: &'static [u8], unpacker: Option<&'static [u8]>, hash: &'static str) -> Core {
        Core { packed, unpacker, hash, whole: OnceLock::new() }
    }

    pub(crate) fn whole(&self) -> std::io::Result<&[u8]> {
        let unpack = || {
            let (mut packed, mut whole, mut room) = (self.packed, Vec::new(), vec![0; ferrible_unpack::ROOM]);
            let fill = |buffer: &mut [u8]| packed.read_exact(buffer).ok();
            ferrible_unpack::unpack(&mut room, fill, |block| whole.extend_from_slice(block)).map(|()| whole)
        };
        let whole = self.whole.get_or_init(unpack).as_deref();
        whole.ok_or_else(|| std::io::Error::other("the embedded module binary is damaged"))
    }
}

impl Extra {
    pub const fn new(deflated: &'static [u8], crc32: u32, size: u32, hash: &'static str) -> Extra {
        Extra { deflated, crc32, size, hash }
    }

    /// The member between gzip's header and trailer, as the session takes every program.
    pub(crate) fn gzipped(&self) -> Vec<u8> {
        const HEADER: &[u8] = &[0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3];
        [HEADER, self.deflated, &self.crc32.to_le_bytes(), &self.size.to_le_bytes()].concat()
    }

    pub(crate) fn blob(&self) -> Blob {
        Blob { hash: self.hash.to_owned(), name: "ferrible-extra".to_owned() }
    }
}
