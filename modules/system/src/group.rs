use ferrible_sdk::accounts::{self, Group};
use ferrible_sdk::command::Command;
use ferrible_sdk::prelude::*;

use crate::tool::{AccountTools, Presence, printed, refuse_option_like, tool};

/// Create, change or remove a group.
///
/// # Examples
/// ```yaml
/// - group: {name: operators, gid: 1750}
/// ```
///
/// # Returns
/// - `name` (str): The group's name.
/// - `state` (str): The state asked for.
/// - `gid` (int): Its id, if it exists.
/// - `system` (bool): The value of `system`, if it exists.
#[derive(Args)]
#[args(supports_check_mode, required_if = [("non_unique", true, ["gid"])])]
struct GroupArgs {
    /// The group's name.
    name: String,
    /// Whether the group should exist.
    #[arg(default = "present")]
    state: Presence,
    /// Its id.
    gid: Option<u32>,
    /// Remove it even if it is someone's primary group.
    #[arg(default = false)]
    force: bool,
    /// Give a new group an id from the system's range.
    #[arg(default = false)]
    system: bool,
    /// Look only at `/etc/group`, and use libuser's tools.
    #[arg(default = false)]
    local: bool,
    /// Allow a `gid` that another group has.
    #[arg(default = false)]
    non_unique: bool,
    /// The lowest id to pick for a new group.
    gid_min: Option<u32>,
    /// The highest id to pick for a new group.
    gid_max: Option<u32>,
}

impl GroupArgs {
    fn current(&self) -> Option<Group> {
        match self.local {
            true => accounts::local::<Group>().into_iter().find(|group| group.name == self.name),
            false => Group::by_name(&self.name),
        }
    }

    /// libuser would hand out an id twice without a word.
    fn refuse_taken_gid(&self) -> Result<()> {
        let clashes = |group: &Group| Some(group.gid) == self.gid && group.name != self.name;
        match self.local.then(accounts::all::<Group>).unwrap_or_default().into_iter().find(clashes) {
            Some(other) => bail!("GID '{}' already exists with group '{}'", other.gid, other.name),
            None => Ok(()),
        }
    }

    fn create(&self) -> Result<Command<'static>> {
        self.refuse_taken_gid()?;
        let range = |key: &str, limit: Option<u32>| limit.map(|limit| format!("{key}={limit}"));
        let command = match AccountTools::choose(self.local) {
            AccountTools::BusyBox => tool("addgroup")?.flag("-S", self.system),
            tools => tools.tool("groupadd")?.flag("-o", self.non_unique).flag("-r", self.system),
        };
        Ok(command
            .option("-g", self.gid)
            .option("-K", range("GID_MIN", self.gid_min))
            .option("-K", range("GID_MAX", self.gid_max)))
    }

    fn renumber(&self) -> Result<Command<'static>> {
        self.refuse_taken_gid()?;
        Ok(AccountTools::choose(self.local).tool("groupmod")?.option("-g", self.gid).flag("-o", self.non_unique))
    }

    fn remove(&self) -> Result<Command<'static>> {
        match AccountTools::choose(self.local) {
            AccountTools::BusyBox if self.force => bail!("force is not a valid option for BusyBox's delgroup"),
            AccountTools::BusyBox => tool("delgroup"),
            tools => Ok(tools.tool("groupdel")?.flag("-f", self.force)),
        }
    }
}

fn run(module: &Module, args: GroupArgs) -> Outcome {
    refuse_option_like("group name", &args.name)?;
    for (option, given) in
        [("force", args.force), ("gid_min", args.gid_min.is_some()), ("gid_max", args.gid_max.is_some())]
    {
        if given && args.local {
            bail!("'{option}' can not be used with 'local'");
        }
    }
    let current = args.current();
    if module.check_mode() && current.is_some() != (args.state == Presence::Present) {
        return module.exit_json().changed(true);
    }
    let step = match (args.state, &current) {
        (Presence::Present, None) => Some(args.create()?),
        (Presence::Present, Some(group)) if args.gid.is_some_and(|gid| gid != group.gid) => Some(args.renumber()?),
        (Presence::Absent, Some(_)) => Some(args.remove()?),
        _ => None,
    };
    let mut outcome = module.exit_json().changed(step.is_some()).set("name", &args.name).set("state", args.state);
    let mut group = current;
    if let Some(step) = step.filter(|_| !module.check_mode()) {
        let output = step.arg(&args.name).run()?;
        if !output.success() {
            return module.fail_json(output.stderr).set("name", &args.name);
        }
        outcome = outcome.with(printed(output));
        group = args.current();
    }
    match group {
        Some(group) => outcome.set("system", args.system).set("gid", group.gid),
        None => outcome,
    }
}

pub fn definition() -> Definition {
    Definition::new("group", run)
}
