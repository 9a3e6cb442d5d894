//! Making folders.

use std::fs;
use std::io::ErrorKind;

use ferrible_sdk::files::{Attributes, Changes, real_path};
use ferrible_sdk::prelude::*;

/// Makes `path` and its missing parents, and gives `attributes` to each one that it makes.
pub fn create_folders(module: &Module, path: &Path, attributes: &Attributes) -> Result<Changes> {
    let failed = |folder: &Path| format!("There was an issue creating {} as requested", folder.display());
    real_path(path).with_context(|| failed(path))?;
    let missing: Vec<_> = path.ancestors().take_while(|folder| *folder != Path::new("") && !folder.is_dir()).collect();
    let mut changes = Changes::default();
    for folder in missing.into_iter().rev() {
        match fs::create_dir(folder) {
            // Another run made it meanwhile.
            Err(error) if error.kind() == ErrorKind::AlreadyExists && folder.is_dir() => {}
            made => made.with_context(|| failed(folder))?,
        }
        changes.extend(attributes.apply(module, folder)?);
    }
    Ok(changes)
}
