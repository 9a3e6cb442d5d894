//! The options that file-writing modules share, and bringing a path in line with them.

use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown, lchown};
use std::path::Path;

use nix::fcntl::AT_FDCWD;
use nix::sys::stat::{self, FchmodatFlags};

use super::flags::{FlagChange, Flags};
use super::{Mode, octal, real_path, selinux};
use crate::accounts::{Group, User};
use crate::pycompat::text;
use crate::{Args, Error, Fields, Map, Module, Result, Value};

/// Ownership, permissions and labels for a file. Add it to a module's options with `#[arg(flatten)]`.
#[derive(Args, Clone, Debug, Default)]
pub struct FileArgs {
    /// Permissions, in octal (quote it: `'0644'`) or in chmod's symbolic form (`u=rw,g=r`).
    /// Without it, an existing file keeps its own and a new one gets what the umask allows.
    pub mode: Option<Value>,
    /// The owner, by name or number.
    pub owner: Option<String>,
    /// The group, by name or number.
    pub group: Option<String>,
    /// The user part of the SELinux label; `_default` takes it from the policy.
    pub seuser: Option<String>,
    /// The role part of the SELinux label; `_default` takes it from the policy.
    pub serole: Option<String>,
    /// The type part of the SELinux label; `_default` takes it from the policy.
    pub setype: Option<String>,
    /// The level part of the SELinux label; `_default` takes it from the policy.
    pub selevel: Option<String>,
    /// Flags in chattr's letters: `+i` adds, `-i` removes, `i` or `=i` sets exactly those.
    #[arg(aliases = ["attr"])]
    pub attributes: Option<String>,
    /// Write in place when a file can't be replaced in one step, as with a file mounted into a container.
    /// Readers may then see half a file.
    #[arg(default = false, env = "ANSIBLE_UNSAFE_WRITES")]
    pub unsafe_writes: bool,
}

/// [`FileArgs`], parsed and looked up. The default asks for nothing.
#[derive(Clone, Debug, Default)]
pub struct Attributes {
    pub mode: Option<Mode>,
    pub uid: Option<u32>,
    pub gid: Option<u32>,
    pub unsafe_writes: bool,
    label: Option<selinux::Wanted>,
    flags: Option<FlagChange>,
    /// In check mode an earlier task may not have made the account yet, which matters only for paths that exist.
    failed_lookup: Option<String>,
}

/// The attributes that differed, as the two sides of a diff.
#[derive(Debug, Default)]
pub struct Changes {
    pub before: Map,
    pub after: Map,
}

impl Changes {
    pub fn any(&self) -> bool {
        !self.after.is_empty()
    }

    pub fn record(&mut self, name: &str, before: impl Into<Value>, after: impl Into<Value>) {
        self.before.insert(name.into(), before.into());
        self.after.insert(name.into(), after.into());
    }

    pub fn extend(&mut self, other: Changes) {
        self.before.extend(other.before);
        self.after.extend(other.after);
    }
}

impl FileArgs {
    /// Checks the options and looks up the accounts. Call it before changing anything.
    pub fn resolve(&self, module: &Module) -> Result<Attributes> {
        let mut failed_lookup = None;
        let mut look_up = |name: &Option<String>, what: &str, find: fn(&str) -> Option<u32>| {
            let name = name.as_deref().filter(|name| !name.is_empty())?;
            let id = name.parse().ok().or_else(|| find(name));
            if id.is_none() {
                failed_lookup.get_or_insert_with(|| format!("{what} {name}"));
            }
            id
        };
        let uid = look_up(&self.owner, "chown failed: failed to look up user", |name| Some(User::by_name(name)?.uid));
        let gid = look_up(&self.group, "chgrp failed: failed to look up group", |name| Some(Group::by_name(name)?.gid));
        if let Some(message) = failed_lookup.as_deref().filter(|_| !module.check_mode()) {
            return Err(Error::new(message));
        }
        let label = [&self.seuser, &self.serole, &self.setype, &self.selevel].map(Clone::clone);
        Ok(Attributes {
            mode: self.mode.as_ref().filter(|mode| !mode.is_null()).map(Mode::parse).transpose()?,
            uid,
            gid,
            unsafe_writes: self.unsafe_writes,
            label: (label.iter().any(Option::is_some) && selinux::enabled()).then_some(label),
            flags: self.attributes.as_deref().map(FlagChange::parse).transpose()?,
            failed_lookup,
        })
    }
}

impl Attributes {
    /// The same, with another mode.
    pub fn with_mode(&self, mode: Option<Mode>) -> Attributes {
        Attributes { mode, ..self.clone() }
    }

    /// Brings `path` in line, or in check mode only compares. A link is not followed, and has no mode or flags.
    pub fn apply(&self, module: &Module, path: &Path) -> Result<Changes> {
        self.converge(path, module.check_mode()).map_err(|error| error.set("path", &*text::from_os(path.as_os_str())))
    }

    pub(super) fn converge(&self, path: &Path, dry_run: bool) -> Result<Changes> {
        let mut changes = Changes::default();
        let failed = |what: &str, error: io::Error| Error::new(format!("{what} failed on {}: {error}", path.display()));
        let mut metadata = match fs::symlink_metadata(path) {
            Ok(metadata) => metadata,
            Err(error) if dry_run && error.kind() == io::ErrorKind::NotFound => return Ok(changes),
            Err(error) => return Err(failed("stat", error)),
        };
        if let Some(message) = &self.failed_lookup {
            return Err(Error::new(message.as_str()));
        }
        if self.mode.is_some() || self.uid.or(self.gid).is_some() || self.label.is_some() || self.flags.is_some() {
            // A trailing slash makes the system follow a link at the end, too.
            let whole = metadata.is_dir().then_some(path);
            real_path(whole.or(path.parent()).unwrap_or(path))?;
        }

        if let Some((wanted, current)) = self.label.as_ref().and_then(|wanted| Some((wanted, selinux::label(path)?))) {
            let label = selinux::merge(&current, wanted, || selinux::default_label(path));
            if label != current && (dry_run || selinux::set_label(path, &label).map_err(|e| failed("relabel", e))?) {
                changes.record("secontext", current, label);
            }
        }

        if let Some((uid, gid)) = self.new_owner(&metadata, &mut changes).filter(|_| !dry_run) {
            lchown(path, uid, gid).map_err(|error| failed(chown_or_chgrp(uid), error))?;
            // A change of owner clears the setuid and setgid bits.
            metadata = fs::symlink_metadata(path).map_err(|error| failed("stat", error))?;
        }
        if metadata.is_symlink() {
            return Ok(changes);
        }

        if let Some(mode) = self.new_mode(&metadata) {
            changes.record("mode", octal(metadata.mode()), octal(mode));
            if !dry_run {
                chmod_without_following(path, mode).map_err(|error| failed("chmod", error))?;
            }
        }

        if let Some(change) = &self.flags {
            let current = Flags::of(path).unwrap_or_default();
            let flags = change.applied_to(current);
            if flags != current {
                changes.record("attributes", current.letters(), flags.letters());
                if !dry_run {
                    flags.write_to(path).map_err(|error| failed("chattr", error))?;
                }
            }
        }
        Ok(changes)
    }

    /// How the owner and mode of an open file differ.
    pub(super) fn compare_open(&self, file: &File) -> Result<Changes> {
        let (metadata, mut changes) = (file.metadata()?, Changes::default());
        self.new_owner(&metadata, &mut changes);
        if let Some(mode) = self.new_mode(&metadata) {
            changes.record("mode", octal(metadata.mode()), octal(mode));
        }
        Ok(changes)
    }

    /// Gives an open file the owner and mode, so that it never appears under its name without them.
    pub(super) fn dress(&self, file: &File) -> Result<()> {
        if self.uid.or(self.gid).is_some()
            && let Some((uid, gid)) = self.new_owner(&file.metadata()?, &mut Changes::default())
        {
            fchown(file, uid, gid).map_err(|error| format!("{} failed: {error}", chown_or_chgrp(uid)))?;
        }
        if self.mode.is_some()
            && let Some(mode) = self.new_mode(&file.metadata()?)
        {
            file.set_permissions(Permissions::from_mode(mode)).map_err(|error| format!("chmod failed: {error}"))?;
        }
        Ok(())
    }

    /// What [`dress`](Self::dress) leaves for after the rename: an immutable file couldn't be renamed.
    pub(super) fn remainder(&self) -> Option<Attributes> {
        (self.label.is_some() || self.flags.is_some()).then(|| Attributes {
            label: self.label.clone(),
            flags: self.flags.clone(),
            ..Attributes::default()
        })
    }

    /// The user and group to change to, if either differs.
    fn new_owner(&self, metadata: &Metadata, changes: &mut Changes) -> Option<(Option<u32>, Option<u32>)> {
        let [uid, gid] = [("owner", metadata.uid(), self.uid), ("group", metadata.gid(), self.gid)].map(
            |(name, current, wanted)| {
                wanted.filter(|id| *id != current).inspect(|id| changes.record(name, current, *id))
            },
        );
        uid.or(gid).map(|_| (uid, gid))
    }

    fn new_mode(&self, metadata: &Metadata) -> Option<u32> {
        let current = metadata.mode() & 0o7777;
        Some(self.mode.as_ref()?.applied_to(current, metadata.is_dir())).filter(|mode| *mode != current)
    }
}

fn chown_or_chgrp(uid: Option<u32>) -> &'static str {
    if uid.is_some() { "chown" } else { "chgrp" }
}

/// The path was no link a moment ago; if its owner has swapped one in since, the target must stay as it is.
fn chmod_without_following(path: &Path, mode: u32) -> io::Result<()> {
    let bits = stat::Mode::from_bits_truncate(mode as nix::libc::mode_t);
    match stat::fchmodat(AT_FDCWD, path, bits, FchmodatFlags::NoFollowSymlink) {
        // The C library needs /proc for this, which a chroot may lack.
        Err(nix::Error::EOPNOTSUPP) if !path.is_symlink() => fs::set_permissions(path, Permissions::from_mode(mode)),
        other => Ok(other?),
    }
}
