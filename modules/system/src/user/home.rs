//! Making a home folder for an account that already exists.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt, lchown, symlink};

use ferrible_sdk::accounts::User;
use ferrible_sdk::prelude::*;

use super::args::UserArgs;

/// Creates the folders above `home`, which older versions of `useradd` don't.
pub fn create_parents(home: &Path) -> Result<()> {
    let Some(parent) = home.parent() else { return Ok(()) };
    fs::create_dir_all(parent).with_context(|| format!("Cannot create {}", parent.display()))
}

pub fn create(args: &UserArgs, user: &User, home: &Path) -> Result<()> {
    create_parents(home)?;
    let skeleton = Path::new(args.skeleton.as_deref().unwrap_or("/etc/skel"));
    let mode = mode(args)?;
    let build = || {
        // The folder stays root's and closed until it is full, so that nobody can swap in a link meanwhile.
        fs::DirBuilder::new().mode(0o700).create(home)?;
        if skeleton.is_dir() {
            copy_contents(skeleton, home, user)?;
        }
        fs::set_permissions(home, Permissions::from_mode(mode))?;
        lchown(home, Some(user.uid), Some(user.gid))
    };
    build().with_context(|| format!("Cannot create the home folder {}", home.display()))
}

fn copy_contents(from: &Path, to: &Path, user: &User) -> io::Result<()> {
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (source, copy, kind) = (entry.path(), to.join(entry.file_name()), entry.file_type()?);
        if kind.is_symlink() {
            symlink(fs::read_link(&source)?, &copy)?;
        } else if kind.is_dir() {
            fs::create_dir(&copy)?;
            copy_contents(&source, &copy, user)?;
            fs::set_permissions(&copy, entry.metadata()?.permissions())?;
        } else if kind.is_file() {
            fs::copy(&source, &copy)?;
        } else {
            continue;
        }
        lchown(&copy, Some(user.uid), Some(user.gid))?;
    }
    Ok(())
}

/// A new home's mode, as login.defs(5) decides it.
fn mode(args: &UserArgs) -> Result<u32> {
    let definitions = fs::read_to_string("/etc/login.defs").unwrap_or_default();
    let setting = |name: &str| {
        let mut lines = definitions.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
        lines
            .rfind(|words| words.len() == 2 && words[0] == name)
            .and_then(|words| u32::from_str_radix(words[1], 8).ok())
    };
    if let Some(umask) = &args.umask {
        return Ok(0o777 & !u32::from_str_radix(umask, 8).with_context(|| format!("The umask '{umask}' is not octal"))?);
    }
    Ok(setting("HOME_MODE").unwrap_or_else(|| 0o777 & !setting("UMASK").unwrap_or(0o022)))
}
