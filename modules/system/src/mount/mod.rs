pub mod facts;
mod fstab;

use std::os::unix::fs::MetadataExt;

use ferrible_modules_facts::mounts;
use ferrible_sdk::command::Command;
use ferrible_sdk::files::backup_local;
use ferrible_sdk::prelude::*;

use crate::text_file;
use crate::tool::{refuse_option_like, tool};

const FSTAB: &str = "/etc/fstab";

#[derive(Choices, Clone, Copy, PartialEq)]
enum State {
    Absent,
    AbsentFromFstab,
    Mounted,
    Present,
    Unmounted,
    Remounted,
    Ephemeral,
}

/// Manage a mount, and its entry in fstab.
///
/// # Examples
/// ```yaml
/// - ansible.posix.mount: {path: /srv/data, src: LABEL=data, fstype: ext4, opts: noatime, state: mounted}
/// ```
#[derive(Args)]
#[args(supports_check_mode, required_if = [
    ("state", "mounted", ["src", "fstype"]), ("state", "present", ["src", "fstype"]), ("state", "ephemeral", ["src", "fstype"])
])]
struct Mount {
    /// The mount point.
    #[arg(type = "path", aliases = ["name"])]
    path: String,
    /// `mounted` and `absent` manage both the mount and its entry; `present` and `absent_from_fstab` only the entry;
    /// `ephemeral`, `remounted` and `unmounted` only the mount.
    state: State,
    /// The device, or whatever else is mounted.
    #[arg(type = "path")]
    src: Option<String>,
    /// The file system's type.
    fstype: Option<String>,
    /// The mount options.
    opts: Option<String>,
    /// Keep `opts` out of logs and results.
    #[arg(default = false)]
    opts_no_log: bool,
    /// The entry's fifth field.
    #[arg(default = "0")]
    dump: String,
    /// The entry's sixth field: the order of checks at boot.
    #[arg(default = "0", no_log = false)]
    passno: String,
    /// The table to edit, in place of `/etc/fstab`.
    fstab: Option<String>,
    /// Mount it at boot. If not, `noauto` is added to the options.
    #[arg(default = true)]
    boot: bool,
    /// Save the table before changing it.
    #[arg(default = false)]
    backup: bool,
}

impl Mount {
    fn table_path(&self) -> &str {
        self.fstab.as_deref().unwrap_or(FSTAB)
    }

    fn options(&self) -> String {
        let options = self.opts.as_deref().filter(|options| !options.is_empty()).unwrap_or("defaults");
        let is_manual = options.split(',').any(|option| option == "noauto");
        if self.boot || is_manual { options.to_owned() } else { format!("{options},noauto") }
    }

    fn entry(&self) -> fstab::Entry {
        let [src, fstype] = [&self.src, &self.fstype].map(|field| field.as_deref().unwrap_or_default());
        [src, &self.path, fstype, &self.options(), &self.dump, &self.passno].map(fstab::escape)
    }

    /// What is mounted at the path now. The kernel's table is asked, since a dead server would hang a `stat`.
    fn current(&self) -> Option<mounts::Mount> {
        let table = mounts::mounted();
        let at = |path: &Path| table.iter().rfind(|mount| Path::new(&mount.point) == path).cloned();
        at(Path::new(&self.path)).or_else(|| at(&std::fs::canonicalize(&self.path).ok()?))
    }

    fn has_source(&self, mount: &mounts::Mount) -> bool {
        let source = self.src.as_deref().unwrap_or_default();
        let identity = |path: &str| std::fs::metadata(path).ok().map(|found| (found.dev(), found.ino()));
        // A link to the same device, or the folder that is bound here.
        mount.device == source
            || identity(source)
                .is_some_and(|source| [identity(&mount.device), identity(&self.path)].contains(&Some(source)))
    }

    fn call(&self, verb: &str, command: Command) -> Result<()> {
        let output = command.arg(&self.path).run()?;
        if !output.success() {
            bail!("Error {verb} {}: {}{}", self.path, output.stdout, output.stderr);
        }
        Ok(())
    }

    fn mount_command(&self) -> Result<Command<'static>> {
        Ok(tool("mount")?
            .option("-T", Some(self.table_path()).filter(|path| *path != FSTAB && self.state != State::Ephemeral)))
    }

    fn unmount(&self) -> Result<()> {
        self.call("unmounting", tool("umount")?)
    }

    /// Makes the mount point if need be, and removes it again if the mount fails.
    fn mount(&self) -> Result<()> {
        let missing: Vec<_> = Path::new(&self.path).ancestors().take_while(|folder| !folder.exists()).collect();
        if !missing.is_empty() {
            std::fs::create_dir_all(&self.path).with_context(|| format!("Error making dir {}", self.path))?;
        }
        let mut command = self.mount_command()?;
        if self.state == State::Ephemeral {
            let options = self.opts.as_ref().filter(|options| *options != "defaults");
            command = command.option("-t", self.fstype.as_ref()).option("-o", options).args(&self.src);
        }
        self.call("mounting", command)
            .inspect_err(|_| missing.iter().for_each(|folder| drop(std::fs::remove_dir(folder))))
    }

    fn remount(&self) -> Result<()> {
        let from_table = self.state == State::Mounted;
        let options = self.opts.as_ref().filter(|options| !from_table && *options != "defaults");
        let command = self
            .mount_command()?
            .arg("-o")
            .arg(options.map_or("remount".to_owned(), |options| format!("remount,{options}")));
        match self.call("remounting", command) {
            // Mounting afresh would take the table's options, and not the ones asked for.
            Err(_) if options.is_none() => self.unmount().and_then(|()| self.mount()),
            result => result,
        }
    }

    /// Whether the mount itself has to change, given what happened to its entry.
    fn needs_action(&self, current: Option<&mounts::Mount>, entry_changed: bool) -> Result<bool> {
        Ok(match self.state {
            State::Present | State::AbsentFromFstab => false,
            State::Absent => entry_changed,
            State::Unmounted => current.is_some(),
            State::Mounted => entry_changed || current.is_none(),
            State::Ephemeral if current.is_some_and(|mount| !self.has_source(mount)) => {
                bail!(
                    "Ephemeral mount point is already mounted with a different source than the specified one. Unmount it first, or use another path."
                )
            }
            State::Remounted | State::Ephemeral => true,
        })
    }

    fn act(&self, mounted: bool) -> Result<()> {
        match self.state {
            State::Unmounted => self.unmount(),
            State::Absent => {
                if mounted {
                    self.unmount()?;
                }
                match Path::new(&self.path).exists() {
                    true => std::fs::remove_dir(&self.path).with_context(|| format!("Error rmdir {}", self.path)),
                    false => Ok(()),
                }
            }
            _ if mounted || self.state == State::Remounted => self.remount(),
            _ => self.mount(),
        }
    }
}

fn run(module: &Module, args: Mount) -> Outcome {
    refuse_option_like("path", &args.path)?;
    refuse_option_like("source", args.src.as_deref().unwrap_or_default())?;
    if let Some(options) = args.opts.as_ref().filter(|_| args.opts_no_log) {
        module.hide(options);
    }
    let (table, entry) = (Path::new(args.table_path()), args.entry());
    let before = text_file::read(table)?.unwrap_or_default();
    let after = match args.state {
        State::Present | State::Mounted => fstab::with_entry(&before, &entry),
        State::Absent | State::AbsentFromFstab => {
            fstab::without_entry(&before, &entry[1], args.src.as_ref().map(|_| entry[0].as_str()))
        }
        _ => None,
    };
    let current = args.current();
    let acts = args.needs_action(current.as_ref(), after.is_some())?;
    let mut backup = None;
    if !module.check_mode() {
        if let Some(after) = &after {
            table.parent().map(std::fs::create_dir_all).transpose()?;
            backup = if args.backup { backup_local(table)? } else { None };
            text_file::write(module, table, after)?;
        }
        if acts && let Err(error) = args.act(current.is_some()) {
            // An entry that can't be mounted could stop the next boot.
            if after.is_some() && args.state == State::Mounted {
                text_file::write(module, table, &before)?;
            }
            return Err(error);
        }
    }
    let given = [("src", &args.src), ("fstype", &args.fstype)].into_iter().filter(|(_, value)| value.is_some());
    module
        .exit_json()
        .changed(acts || after.is_some())
        .with(json!({"name": args.path, "opts": args.options(), "dump": args.dump, "passno": args.passno, "fstab": args.table_path()}))
        .set("boot", if args.boot { "yes" } else { "no" })
        .set("backup_file", backup.unwrap_or_default().to_string_lossy())
        .with(given.map(|(name, value)| (name.to_owned(), json!(value))).collect::<Map>())
}

pub fn definition() -> Definition {
    Definition::new("mount", run).collection("ansible.posix")
}
