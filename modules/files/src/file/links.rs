//! The states `link` and `hard`.

use std::fs;
use std::io;
use std::os::unix::fs::{MetadataExt, symlink};

use ferrible_sdk::files::{Kind, hidden_name, real_path};
use ferrible_sdk::prelude::*;

use super::Job;
use crate::text_of;

/// Has `create` make a link, and puts it at `path` in one step. An empty folder there makes way.
pub fn put_link(path: &Path, create: &dyn Fn(&Path) -> io::Result<()>) -> Result<()> {
    let put = || {
        let folder = real_path(path.parent().unwrap_or(path))?;
        let kind = Kind::at(path);
        if kind == Kind::Absent {
            return create(path);
        }
        let name = hidden_name(&folder);
        create(&name)?;
        let cleared = if kind == Kind::Directory { fs::remove_dir(path) } else { Ok(()) };
        cleared.and_then(|()| fs::rename(&name, path)).inspect_err(|_| drop(fs::remove_file(&name)))
    };
    put().with_context(|| format!("Error while linking {}", path.display()))
}

impl Job<'_> {
    pub(super) fn symbolic_link(&mut self) -> Outcome {
        let path = self.args.path.as_path();
        let (kind, current) = (Kind::at(path), fs::read_link(path).ok());
        let src = self.args.src.as_deref();

        let base = if kind == Kind::Directory { path } else { path.parent().unwrap_or(path) };
        if let Some(src) = src.filter(|src| !self.args.force && !base.join(src).exists()) {
            let message = "src file does not exist, use \"force=yes\" if you really want to create the link";
            return self.module.fail_json(format!("{message}: {}", text_of(&base.join(src)))).set("src", text_of(src));
        }
        if !matches!(kind, Kind::Absent | Kind::Link) && !self.args.force {
            bail!("refusing to convert from {} to symlink for {}", kind.as_str(), text_of(path));
        }
        if kind == Kind::Directory && fs::read_dir(path)?.next().is_some() {
            bail!("the directory {} is not empty, refusing to convert it", text_of(path));
        }

        match (src, &current) {
            (None, None) => bail!("src is required for creating new symlinks"),
            // Compared as text: `Path` would take `a/` and `a` for the same.
            (Some(src), Some(current)) if src.as_os_str() != current.as_os_str() => {
                self.changes.record("src", text_of(current), text_of(src));
            }
            (Some(_), None) => self.changes.record("state", kind.as_str(), "link"),
            _ => {}
        }
        if let Some(src) = src.filter(|_| self.changes.any() && !self.module.check_mode()) {
            put_link(path, &|name| symlink(src, name))?;
        }

        if !self.args.follow || path.exists() {
            self.changes.extend(self.adjust(&self.followed(path)?)?);
        } else if !self.module.check_mode() {
            let hint = "follow should be set to False to avoid this.";
            self.module.warn(format!("Cannot set fs attributes on a non-existent symlink target. {hint}"));
        }
        let src = src.or(current.as_deref().filter(|_| self.args.follow));
        Ok(self.report("dest", path).set("src", src.map(text_of)))
    }

    pub(super) fn hard_link(&mut self) -> Outcome {
        let path = self.args.path.as_path();
        let kind = Kind::at(path);
        let name = self.args.src.as_deref().map(text_of);
        let fail = |message: &str| Err(Error::new(message).set("dest", text_of(path)).set("src", name.clone()));

        match self.args.src.as_deref() {
            None if kind != Kind::Hard => bail!("src is required for creating new hardlinks"),
            None => {}
            Some(src) if !src.exists() => return fail("src does not exist"),
            Some(src) => {
                let src = self.followed(src)?;
                let identity = |path| fs::symlink_metadata(path).map(|found| (found.dev(), found.ino())).ok();
                self.changed = identity(&src) != identity(&self.args.path);
                match kind {
                    _ if !self.changed || self.args.force => {}
                    Kind::Absent | Kind::Link => {}
                    Kind::Hard => return fail("Cannot link, different hard link exists at destination"),
                    _ => return fail(&format!("Cannot link, {} exists at destination", kind.as_str())),
                }
                if self.changed && kind != Kind::Hard {
                    self.changes.record("state", kind.as_str(), "hard");
                }
                if self.changed && !self.module.check_mode() {
                    put_link(path, &|name| fs::hard_link(&src, name))?;
                }
            }
        }
        self.changes.extend(self.adjust(path)?);
        Ok(self.report("dest", path).set("src", name.clone()))
    }
}
