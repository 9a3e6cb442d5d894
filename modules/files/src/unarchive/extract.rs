//! Comparing an archive with its destination, then writing the members that differ, never outside it.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File, Metadata};
use std::io::{self, BufReader, Read};
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::Component;
use std::time::{Duration, UNIX_EPOCH};

use ferrible_sdk::accounts::{Group, User};
use ferrible_sdk::files::{Algorithm, Attributes, Kind, Mode, Staged, real_path, umask};
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::text;
use nix::fcntl::AT_FDCWD;
use nix::sys::stat::{self, UtimensatFlags, mknod, utimensat};
use nix::sys::time::TimeSpec;

use super::formats::{Format, Member, Shape};
use super::options::Options;
use crate::batch::Batch;
use crate::file::put_link;
use crate::folders::create_folders;

pub struct Extraction<'a> {
    pub module: &'a Module,
    pub archive: &'a Path,
    pub format: Format,
    /// With its links resolved.
    pub dest: PathBuf,
    pub options: Options,
    /// The task's own, which override the archive's.
    pub attributes: Attributes,
}

/// A wanted member, and what it needs.
pub struct Step {
    /// Its position in the archive.
    index: usize,
    pub name: String,
    path: PathBuf,
    shape: Shape,
    modified: i64,
    attributes: Attributes,
    pub need: Need,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Write,
    /// It is there as in the archive, but for its attributes perhaps.
    Attributes,
    /// An option says to leave it as it is.
    Nothing,
}

/// What earlier members mean for later ones.
#[derive(Default)]
struct Seen {
    rewritten: HashSet<PathBuf>,
    links: HashSet<PathBuf>,
    accounts: [HashMap<String, Option<u32>>; 2],
}

impl Extraction<'_> {
    /// Reads the whole archive, so that a damaged or hostile one is refused before anything is written.
    pub fn plan(&self) -> Result<Vec<Step>> {
        let (mut steps, mut seen, mut index) = (Vec::new(), Seen::default(), 0);
        let mut unmatched = self.options.include.clone();
        self.format.read(self.archive, &mut |member, content| {
            index += 1;
            unmatched.retain(|pattern| !self.options.includes(pattern, &member.name));
            if self.options.selects(&member.name)
                && let Some(name) = self.options.rename(&member.name)?
            {
                let path = self.place(&name)?;
                let need = self.compare(&member, &path, content, &mut seen)?;
                io::copy(content, &mut io::sink())?;
                let attributes = self.attributes_of(&member, &mut seen);
                steps.push(Step {
                    index,
                    name,
                    path,
                    shape: member.shape,
                    modified: member.modified,
                    attributes,
                    need,
                });
            }
            Ok(())
        })?;
        if let Some(pattern) = unmatched.first() {
            bail!("{pattern}: Not found in archive");
        }
        // Of members with the same name, the last one counts.
        let last: HashMap<_, _> = steps.iter().map(|step| (step.path.clone(), step.index)).collect();
        steps.retain(|step| last.get(&step.path) == Some(&step.index));
        Ok(steps)
    }

    fn place(&self, name: &str) -> Result<PathBuf> {
        let mut path = self.dest.clone();
        for part in Path::new(&text::to_os(name)).components() {
            match part {
                Component::Normal(part) => path.push(part),
                Component::ParentDir => bail!("the member {name} would be written outside the destination"),
                _ => {}
            }
        }
        Ok(path)
    }

    fn is_inside(&self, path: &Path) -> bool {
        real_path(path).is_ok_and(|real| real.starts_with(&self.dest))
    }

    /// Fails if a link among the folders of `path` leads out of the destination.
    fn confine(&self, path: &Path) -> Result<()> {
        match path.parent() {
            Some(folder) if path != self.dest && !self.is_inside(folder) => {
                bail!("{} would be written outside the destination, through a link", path.display())
            }
            _ => Ok(()),
        }
    }

    fn link_target(&self, name: &str) -> Result<PathBuf> {
        self.place(&self.options.rename(name)?.with_context(|| format!("nothing is left of the link target {name}"))?)
    }

    fn compare(&self, member: &Member, path: &Path, content: &mut dyn Read, seen: &mut Seen) -> Result<Need> {
        let target = if let Shape::HardLink(name) = &member.shape { Some(self.link_target(name)?) } else { None };
        let folders = || path.ancestors().skip(1).chain(target.iter().flat_map(|target| target.ancestors().skip(1)));
        if let Some(link) = folders().find(|folder| seen.links.contains(*folder)) {
            bail!("the member {} would be written through the archive's own link {}", member.name, link.display());
        }
        if path == self.dest && member.shape != Shape::Folder {
            bail!("the member {} would replace the destination", member.name);
        }
        // What is there now says nothing if its folder, or the file that it is another name for, is to be replaced.
        let is_stale = path.ancestors().skip(1).chain(target.as_deref()).any(|other| seen.rewritten.contains(other));
        let found = if is_stale { None } else { self.confine(path).map(|()| fs::symlink_metadata(path).ok())? };

        let same_file = |a: &Metadata, b: &Metadata| (a.dev(), a.ino()) == (b.dev(), b.ino());
        let same_if = |same| if same { Need::Attributes } else { Need::Write };
        let options = &self.options;
        let need = match (found, &member.shape) {
            (None, _) => Need::Write,
            (Some(found), Shape::Folder) if found.is_dir() && !options.keep_folder_attributes => Need::Attributes,
            (Some(_), Shape::Folder) if path.is_dir() && self.is_inside(path) => Need::Nothing,
            _ if options.keep_existing => Need::Nothing,
            (Some(_), Shape::Folder) => Need::Write,
            (Some(found), _) if options.keep_newer && found.mtime() > member.modified => Need::Nothing,
            (Some(found), Shape::File) => same_if(
                found.is_file()
                    && found.len() == member.size
                    && (options.touch || found.mtime() == member.modified)
                    && Algorithm::Sha1.of_file(path).ok() == Some(Algorithm::Sha1.of_reader(content)?),
            ),
            (Some(_), Shape::Symlink(target)) => same_if(fs::read_link(path).is_ok_and(|now| now == *target)),
            (Some(found), Shape::HardLink(_)) => same_if(
                target.and_then(|target| fs::symlink_metadata(target).ok()).is_some_and(|it| same_file(&it, &found)),
            ),
            (Some(found), Shape::Special(kind, device)) => same_if(
                found.mode() as nix::libc::mode_t & stat::SFlag::S_IFMT.bits() == kind.bits()
                    && found.rdev() == *device,
            ),
        };
        if need == Need::Write {
            seen.rewritten.insert(path.to_owned());
        }
        if matches!(member.shape, Shape::Symlink(_)) {
            seen.links.insert(path.to_owned());
        }
        Ok(need)
    }

    fn attributes_of(&self, member: &Member, seen: &mut Seen) -> Attributes {
        if let Shape::HardLink(_) = member.shape {
            return Attributes::default();
        }
        let stated = if self.options.same_permissions { member.mode } else { member.mode & 0o777 & !umask() };
        let is_folder = member.shape == Shape::Folder;
        let mode = self.attributes.mode.as_ref().map_or(stated, |mode| mode.applied_to(stated, is_folder));
        let mut attributes = self.attributes.with_mode(Some(Mode::exact(mode)));
        if let Some([user, group]) = member.owners.as_ref().filter(|_| self.options.same_owner) {
            let id = |(name, id): &(String, u32), known: &mut HashMap<_, _>, find: fn(&str) -> Option<u32>| {
                let by_name = !self.options.numeric_owner && !name.is_empty();
                by_name.then(|| *known.entry(name.clone()).or_insert_with(|| find(name))).flatten().or(Some(*id))
            };
            let [users, groups] = &mut seen.accounts;
            attributes.uid = attributes.uid.or_else(|| id(user, users, |name| Some(User::by_name(name)?.uid)));
            attributes.gid = attributes.gid.or_else(|| id(group, groups, |name| Some(Group::by_name(name)?.gid)));
        }
        attributes
    }

    /// Carries out the plan, and gives whether any attributes differed.
    pub fn apply(&self, steps: &[Step]) -> Result<bool> {
        let writes = !self.module.check_mode() && steps.iter().any(|step| step.need == Need::Write);
        let mut changed = false;
        if writes {
            self.write(steps)?;
        }
        // Folders come last and the innermost first, since one may be read-only.
        let (folders, others): (Vec<_>, Vec<_>) = steps.iter().partition(|step| step.shape == Shape::Folder);
        let is_done = |step: &Step| step.need == Need::Write && (step.shape == Shape::File || !writes);
        for step in others.into_iter().chain(folders.into_iter().rev()) {
            if step.need == Need::Nothing || is_done(step) {
                continue;
            }
            self.confine(&step.path)?;
            if writes && !self.options.touch && !matches!(step.shape, Shape::HardLink(_)) {
                let time = TimeSpec::new(step.modified as _, 0);
                utimensat(AT_FDCWD, &step.path, &TimeSpec::UTIME_OMIT, &time, UtimensatFlags::NoFollowSymlink)?;
            }
            let mut attributes = step.attributes.clone();
            // To tar, a folder or link with another owner is no reason to unpack.
            if !writes && step.shape != Shape::File {
                (attributes.uid, attributes.gid) = (self.attributes.uid, self.attributes.gid);
            }
            changed |= attributes.apply(self.module, &step.path)?.any();
        }
        Ok(changed | self.adjust_unlisted_folders(steps)?)
    }

    /// The task's attributes also go to top folders that the archive only implies.
    fn adjust_unlisted_folders(&self, steps: &[Step]) -> Result<bool> {
        let listed: HashSet<_> = steps.iter().map(|step| step.path.as_path()).collect();
        let is_top = |path: &&Path| path.parent() == Some(&self.dest);
        let tops: HashSet<_> = listed.iter().filter_map(|path| path.ancestors().find(is_top)).collect();
        tops.difference(&listed)
            .try_fold(false, |changed, top| Ok(self.attributes.apply(self.module, top)?.any() | changed))
    }

    fn write(&self, steps: &[Step]) -> Result<()> {
        let mut pending = steps.iter().filter(|step| step.need == Need::Write).peekable();
        let (mut batch, mut index) = (Batch::default(), 0);
        self.format.read(self.archive, &mut |_, content| {
            index += 1;
            pending
                .next_if(|step| step.index == index)
                .map_or(Ok(()), |step| self.write_member(step, content, &mut batch))
        })?;
        batch.flush()
    }

    fn write_member(&self, step: &Step, content: &mut dyn Read, batch: &mut Batch) -> Result<()> {
        let path = step.path.as_path();
        self.confine(path)?;
        if let Some(folder) = path.parent().filter(|folder| !folder.is_dir()) {
            create_folders(self.module, folder, &self.attributes.with_mode(None))?;
        }
        match &step.shape {
            Shape::File => {
                let mut staged = Staged::new(path, &step.attributes)?;
                staged.receive(&mut BufReader::with_capacity(64 << 10, content), &mut |_| {})?;
                if !self.options.touch {
                    set_modified(staged.file(), step.modified)?;
                }
                batch.add(staged, step.attributes.clone())
            }
            Shape::Folder => {
                if !matches!(Kind::at(path), Kind::Absent | Kind::Directory) {
                    fs::remove_file(path)?;
                }
                // Closed to others until it has its content and its own mode.
                let mode = step.attributes.mode.as_ref().map(|mode| Mode::exact(mode.applied_to(0, true) | 0o700));
                create_folders(self.module, path, &Attributes::default().with_mode(mode)).map(drop)
            }
            Shape::Symlink(target) => put_link(path, &|name| symlink(target, name)),
            Shape::HardLink(name) => {
                let target = self.link_target(name)?;
                batch.flush()?;
                self.confine(&target)?;
                put_link(path, &|name| fs::hard_link(&target, name))
            }
            Shape::Special(kind, device) => {
                put_link(path, &|name| Ok(mknod(name, *kind, stat::Mode::S_IRUSR, *device as _)?))
            }
        }
    }
}

fn set_modified(file: &File, seconds: i64) -> io::Result<()> {
    let distance = Duration::from_secs(seconds.unsigned_abs());
    let time = if seconds < 0 { UNIX_EPOCH.checked_sub(distance) } else { UNIX_EPOCH.checked_add(distance) };
    time.map_or(Ok(()), |time| file.set_modified(time))
}
