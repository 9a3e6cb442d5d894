//! Small configuration files, read and replaced whole.

use ferrible_sdk::files::{Edit, Install};
use ferrible_sdk::prelude::*;

/// A file's text, or `None` if there is no such file.
pub fn read(path: impl AsRef<Path>) -> Result<Option<String>> {
    let file = Edit::open(path.as_ref())?;
    Ok(file.exists().then(|| file.text().into_owned()))
}

/// Replaces a file's text atomically, or creates the file. Does nothing in check mode.
pub fn write(module: &Module, path: impl AsRef<Path>, text: &str) -> Result<()> {
    Edit::open(path.as_ref())?.save_text(module, text, &Install::default()).map(drop)
}
