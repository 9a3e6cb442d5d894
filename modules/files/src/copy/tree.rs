//! Copying a folder: compare everything first, then write what differs.

use std::collections::HashSet;
use std::fs;
use std::os::unix::fs::symlink;

use ferrible_protocol::tree;
use ferrible_sdk::files::{Attributes, Kind, Mode, Staged, backup_local, real_path};
use ferrible_sdk::prelude::*;

use super::{Contents, Copier, Source, ends_in_slash};
use crate::batch::Batch;
use crate::file::put_link;
use crate::folders::create_folders;
use crate::text_of;

/// One entry of the tree, and what it needs.
struct Step<'a> {
    source: &'a Source,
    dest: PathBuf,
    attributes: Attributes,
    /// Whether it is missing or different. If not, only its attributes are seen to.
    create: bool,
}

impl Copier<'_> {
    pub(super) fn tree_from_controller(&self, sources: &[Source], src: &Path, dest: &Path) -> Outcome {
        let files: Vec<_> = sources.iter().filter(|source| source.entry.is_file()).collect();
        // An existing folder is left as it is, unless no file goes into it.
        let occupied: HashSet<_> = files.iter().flat_map(|file| file.entry.path().ancestors()).collect();
        // As in ansible-core, a tree with just one file gives that file's result.
        let only = if let [only] = files[..] { Some(only) } else { None };

        let mut plan = Vec::new();
        for source in sources.iter().filter(|source| only.is_none() || !source.entry.is_file()) {
            let attributes = if source.entry.is_folder { self.folders.clone() } else { self.attributes_for(source) };
            let step = self.plan(source, dest, attributes)?;
            plan.extend(
                step.filter(|step| step.create || !source.entry.is_folder || !occupied.contains(source.entry.path())),
            );
        }
        let changed = self.make_top(dest)? | self.apply(&plan)?;

        let report = Report::new().changed(changed);
        match only.map(|only| (only, dest.join(only.entry.path()))) {
            Some((only, path)) if self.force || !path.exists() => {
                let label = src.join(only.entry.path().file_name().unwrap_or_default());
                let single = self.single_from_controller(only, Some(&label), &path, None);
                if changed { single.changed(true) } else { single }
            }
            _ => Ok(report
                .set("dest", text_of(dest))
                .set("src", text_of(src))
                .set(ferrible_sdk::files::NO_PATH_INFO, true)),
        }
    }

    /// New files and folders take the mode of their source; `owner` and `group` go to everything.
    pub(super) fn tree_from_host(&self, src: &Path, dest: &Path, follow_links: bool) -> Outcome {
        let name = src.file_name().filter(|_| !ends_in_slash(src)).map(Path::new).unwrap_or(Path::new(""));
        let base = if name == Path::new("") { src } else { src.parent().unwrap_or(src) };
        let shown = if dest.is_dir() || ends_in_slash(dest) { dest.join(name) } else { dest.to_owned() };
        let report = Report::new().set("src", text_of(src)).set("dest", text_of(&shown));
        let existed = shown.exists();
        if existed && !self.force {
            return Ok(report.msg("file already exists"));
        }

        real_path(src)?;
        let sources: Vec<_> =
            tree::walk(base, name, follow_links)?.into_iter().map(|entry| Source::below(base, entry)).collect();
        let mut plan = Vec::new();
        for source in &sources {
            plan.extend(self.plan(source, dest, self.install.attributes.with_mode(None))?);
        }
        let mut finishing = Vec::new();
        for step in plan.iter_mut().filter(|step| step.create) {
            let mut mode = step.source.mode();
            if step.source.entry.is_folder {
                // A read-only folder must wait for its content.
                finishing.push((step.dest.clone(), step.attributes.with_mode(Some(mode))));
                mode = Mode::exact(step.source.entry.mode as u32 | 0o700);
            }
            step.attributes.mode = Some(mode);
        }
        let mut changed = self.make_top(dest)? | self.apply(&plan)?;

        let mode = self.folders.mode.clone().or(self.install.attributes.mode.clone());
        finishing.insert(0, (real_path(&shown)?, self.folders.with_mode(mode)));
        for (path, attributes) in finishing.iter().rev() {
            changed |= attributes.apply(self.module, path)?.any();
        }
        Ok(report.changed(changed).set("checksum", Value::Null).set("md5sum", Value::Null))
    }

    /// What `source` needs below `top`; nothing, if it is there and `force` is off.
    fn plan<'a>(&self, source: &'a Source, top: &Path, attributes: Attributes) -> Result<Option<Step<'a>>> {
        let mut dest = top.join(source.entry.path());
        let create = match source.entry.target() {
            Some(target) => !fs::read_link(&dest).is_ok_and(|current| current.as_os_str() == target.as_os_str()),
            None if source.entry.is_folder => match Kind::at(&dest) {
                Kind::Absent => true,
                _ if dest.is_dir() => false,
                kind => bail!("{} already exists as a {}", text_of(&dest), kind.as_str()),
            },
            None if !self.force && Kind::at(&dest) != Kind::Absent => return Ok(None),
            None => {
                dest = self.resolve(&dest)?;
                !source.is_at(&dest)?
            }
        };
        Ok(Some(Step { source, dest, attributes, create }))
    }

    fn make_top(&self, dest: &Path) -> Result<bool> {
        let missing = !dest.is_dir();
        if missing && !self.module.check_mode() {
            create_folders(self.module, dest, &self.folders)?;
        }
        Ok(missing)
    }

    /// Gives whether anything changed, or in check mode would.
    fn apply(&self, plan: &[Step]) -> Result<bool> {
        let mut changed = false;
        let mut files = Vec::new();
        for step in plan {
            changed |= step.create;
            match step.source.entry.target() {
                _ if !step.create => changed |= step.attributes.apply(self.module, &step.dest)?.any(),
                _ if self.module.check_mode() => {}
                Some(target) => {
                    put_link(&step.dest, &|name| symlink(target, name))?;
                    step.attributes.apply(self.module, &step.dest)?;
                }
                None if step.source.entry.is_folder => drop(create_folders(self.module, &step.dest, &step.attributes)?),
                None => files.push(step),
            }
        }
        let mut contents = Contents::of(&files.iter().map(|step| step.source).collect::<Vec<_>>())?;
        let mut batch = Batch::default();
        for step in files {
            batch.add(self.stage(step, &mut contents)?, step.attributes.clone())?;
        }
        batch.flush()?;
        Ok(changed)
    }

    fn stage(&self, step: &Step, contents: &mut Contents) -> Result<Staged> {
        let mut staged = Staged::new(&step.dest, &step.attributes)?;
        if staged.receive(contents.next(step.source)?, &mut |_| {})? != step.source.entry.size {
            bail!("the source of {} changed while it was being copied", text_of(&step.dest));
        }
        self.install.validate(self.module, &staged)?;
        if self.install.backup {
            backup_local(&step.dest)?;
        }
        Ok(staged)
    }
}
