use ferrible_sdk::command::{Command, get_bin_path};
use ferrible_sdk::prelude::*;

/// Read or change a file's access control list, with getfacl and setfacl.
///
/// # Examples
/// ```yaml
/// - ansible.posix.acl: {path: /srv/shared, etype: group, entity: staff, permissions: rwx, default: true, state: present}
/// ```
///
/// # Returns
/// - `acl` (list): the entries afterwards.
#[derive(Args)]
#[args(supports_check_mode)]
struct Acl {
    /// The file or folder.
    #[arg(aliases = ["name"])]
    path: PathBuf,
    /// Whether the entry should be there; `query` only reads.
    #[arg(default = "query")]
    state: State,
    /// What kind of entry it is.
    #[arg(choices = ["group", "mask", "other", "user"])]
    etype: Option<String>,
    /// The user or group that the entry is for.
    #[arg(default = "")]
    entity: String,
    /// The rights, such as `rw` or `rX`.
    permissions: Option<String>,
    /// The three above in one, as `ETYPE:ENTITY:PERMISSIONS`.
    entry: Option<String>,
    /// Work on a folder's default list, which new files inherit.
    #[arg(default = false)]
    default: bool,
    /// Work on everything inside a folder too.
    #[arg(default = false, aliases = ["recurse"])]
    recursive: bool,
    /// Follow links.
    #[arg(default = true)]
    follow: bool,
    /// Whether to work out the mask afresh; by default, unless the entry is the mask.
    #[arg(default = "default", choices = ["default", "mask", "no_mask"])]
    recalculate_mask: String,
    /// Not supported: `true` is refused.
    #[arg(default = false)]
    use_nfsv4_acls: bool,
}

#[derive(Choices, Clone, Copy, PartialEq)]
enum State {
    Absent,
    Present,
    Query,
}

pub fn definition() -> Definition {
    Definition::new("acl", run).collection("ansible.posix")
}

fn run(module: &Module, args: Acl) -> Outcome {
    if !args.path.exists() {
        bail!("Path not found or not accessible.");
    } else if args.use_nfsv4_acls {
        bail!("use_nfsv4_acls is not supported");
    }
    let (mut changed, mut message, mut default) = (false, "current acl".to_owned(), args.default);
    if let Some(entry) = args.entry(&mut default)? {
        let change = |dry_run| {
            let command = args.command("setfacl", default)?.flag("--test", dry_run);
            let command = command
                .flag("--mask", args.recalculate_mask == "mask")
                .flag("--no-mask", args.recalculate_mask == "no_mask");
            let action = if args.state == State::Present { "-m" } else { "-x" };
            Result::<_>::Ok(command.args([action, &entry, "--"]).arg(&args.path).check()?.stdout)
        };
        // A dry run lists each file with its new access and default lists, and `*` for one that stays the same.
        changed = change(true)?.lines().any(|line| !line.ends_with("*,*"));
        if changed && !module.check_mode() {
            change(false)?;
        }
        message = format!("{entry} is {}", args.state);
    }
    let listing =
        args.command("getfacl", default)?.args(["--omit-header", "--absolute-names", "--"]).arg(&args.path).check()?;
    module.exit_json().changed(changed).msg(message).set("acl", listing.stdout.trim_end().lines().collect::<Vec<_>>())
}

impl Acl {
    fn command(&self, program: &str, default: bool) -> Result<Command<'_>> {
        let command = Command::new([get_bin_path(program)?]).c_locale();
        Ok(command.flag("--recursive", self.recursive).flag("--physical", !self.follow).flag("-d", default))
    }

    /// The entry in setfacl's notation, unless this is a query.
    fn entry(&self, default: &mut bool) -> Result<Option<String>> {
        let state = self.state;
        if state == State::Query && self.recursive {
            bail!("'recursive' MUST NOT be set when 'state=query'.");
        } else if state == State::Query && self.recalculate_mask != "default" {
            bail!("'recalculate_mask' MUST NOT be set to 'mask' or 'no_mask' when 'state=query'.");
        }
        let (etype, entity, permissions) = match self.entry.as_deref().filter(|entry| !entry.is_empty()) {
            None if state == State::Query => return Ok(None),
            None => (self.etype.as_deref(), self.entity.as_str(), self.permissions.as_deref()),
            Some(_) if self.etype.is_some() || !self.entity.is_empty() || self.permissions.is_some() => {
                bail!("'entry' MUST NOT be set when 'entity', 'etype' or 'permissions' are set.")
            }
            Some(_) if state == State::Query => bail!("'entry' MUST NOT be set when 'state=query'."),
            Some(entry) => {
                let mut parts = entry.split(':').peekable();
                *default |= parts.next_if(|part| part.to_lowercase().starts_with('d')).is_some();
                let full = |short: &str| {
                    ["user", "group", "mask", "other"].into_iter().find(|name| short.starts_with(&name[..1]))
                };
                (parts.next().and_then(full), parts.next().unwrap_or_default(), parts.next())
            }
        };
        let etype = etype.with_context(|| format!("'etype' MUST be set when 'state={state}'."))?;
        Ok(Some(match (state, permissions.filter(|rights| !rights.is_empty())) {
            (State::Absent, Some(_)) => bail!("'permissions' MUST NOT be set when 'state=absent'."),
            (State::Absent, None) if entity.is_empty() => bail!("'entity' MUST be set when 'state=absent'."),
            (_, Some(rights)) => format!("{etype}:{entity}:{rights}"),
            (_, None) => format!("{etype}:{entity}"),
        }))
    }
}
