//! The SDK's source, which ferrible carries.

use std::path::{Path, PathBuf};

use ferrible_value::Result;

use crate::files::{self, cannot};

const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/sdk_files.rs"));

pub(crate) const HASH: &str = env!("FERRIBLE_SDK_HASH");
pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A new package starts from ferrible's own lock file: it gets the versions that were tested, which `cargo install`
/// has already downloaded.
pub(crate) const LOCK: &str = include_str!("../../../Cargo.lock");

/// The folder of the `ferrible-sdk` crate, unpacked under `root` on first use.
pub(crate) fn unpack(root: &Path) -> Result<PathBuf> {
    let versions = root.join("sdk");
    let folder = versions.join(format!("{VERSION}-{HASH}"));
    if !folder.exists() {
        files::make_private_folder(&versions)?;
        let staging = tempfile::tempdir_in(&versions).map_err(cannot("write in", &versions))?;
        FILES.iter().try_for_each(|(name, content)| files::write(&staging.path().join(name), content))?;
        // Another run may have been quicker.
        if let Err(error) = std::fs::rename(&staging, &folder)
            && !folder.exists()
        {
            return Err(cannot("create", &folder)(error));
        }
    }
    Ok(folder.join("module-sdk"))
}

/// The Cargo setting with which `ferrible-sdk = "0.1"` means the unpacked crate.
pub(crate) fn patch(sdk: &Path) -> String {
    format!("patch.crates-io.ferrible-sdk.path = {}", toml::Value::from(&*sdk.to_string_lossy()))
}
