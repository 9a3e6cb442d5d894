//! The commands that make a plan come true, for each family of tools.

use ferrible_sdk::accounts::{Group, Shadow, group_name};
use ferrible_sdk::clock::Time;
use ferrible_sdk::command::Command;
use ferrible_sdk::prelude::*;

use super::args::UserArgs;
use super::plan::Changes;
use crate::tool::{AccountTools, tool};

type Steps = Vec<Command<'static>>;

pub fn create(args: &UserArgs, changes: &Changes) -> Result<Steps> {
    let tools = AccountTools::choose(args.local);
    let setting = |key: &str, value: Option<String>| value.map(|value| format!("{key}={value}"));
    let mut command = if tools == AccountTools::BusyBox {
        refuse_for_busybox(&[
            ("expires", changes.expires.is_some_and(|day| day >= 0)),
            ("password_expire_account_disable", changes.inactive.is_some()),
            ("non_unique", args.non_unique),
            ("seuser", args.seuser.is_some()),
        ])?;
        tool("adduser")?
            .arg("-D")
            .option("-u", changes.uid)
            .option("-G", changes.gid.and_then(group_name))
            .option("-g", changes.comment.as_ref())
            .option("-h", changes.home.as_ref())
            .option("-s", changes.shell.as_ref())
            .flag("-H", !args.create_home)
            .flag("-S", args.system)
    } else {
        with_attributes(tools.tool("useradd")?, tools, args, changes)
            .option("-Z", args.seuser.as_ref())
            // Without this, the tool would try to make a group that is already there.
            .flag(if args.local { "-n" } else { "-N" }, changes.gid.is_none() && Group::by_name(&args.name).is_some())
            .flag("-m", args.create_home && !args.local)
            .flag("-M", !args.create_home)
            .flag("-r", args.system)
    };
    if args.create_home {
        command = command.option("-k", args.skeleton.as_ref()).option("-K", setting("UMASK", args.umask.clone()));
    }
    for (key, limit) in [("UID_MIN", args.uid_min), ("UID_MAX", args.uid_max)] {
        command = command.option("-K", setting(key, limit.map(|limit| limit.to_string())));
    }
    let mut steps = vec![command.arg(&args.name)];
    steps.extend(follow_ups(tools, &args.name, changes)?);
    Ok(steps)
}

pub fn modify(args: &UserArgs, changes: &Changes) -> Result<Steps> {
    let tools = AccountTools::choose(args.local);
    let mut steps = Vec::new();
    if tools == AccountTools::BusyBox {
        refuse_for_busybox(&[
            ("a change of uid", changes.uid.is_some()),
            ("expires", changes.expires.is_some()),
            ("password_expire_account_disable", changes.inactive.is_some()),
            ("move_home", args.move_home && changes.home.is_some()),
        ])?;
        if let Some(lock) = changes.lock {
            steps.push(tool("passwd")?.args([if lock { "-l" } else { "-u" }, &args.name]));
        }
    } else {
        let bare = tools.tool("usermod")?.line();
        let command = with_attributes(tools.tool("usermod")?, tools, args, changes)
            .flag("-a", args.append && !changes.join.is_empty() && !args.local)
            .flag("-m", args.move_home && changes.home.is_some())
            .flag("-L", changes.lock == Some(true))
            .flag("-U", changes.lock == Some(false));
        if command.line() != bare {
            steps.push(command.arg(&args.name));
        }
    }
    steps.extend(follow_ups(tools, &args.name, changes)?);
    Ok(steps)
}

pub fn remove(args: &UserArgs) -> Result<Steps> {
    let command = match AccountTools::choose(args.local) {
        AccountTools::BusyBox => tool("deluser")?.flag("--remove-home", args.remove),
        tools => tools.tool("userdel")?.flag("-f", args.force && !args.local).flag("-r", args.remove),
    };
    Ok(vec![command.arg(&args.name)])
}

/// The command that sets the password's ageing, if that differs.
pub fn ageing(args: &UserArgs) -> Result<Steps> {
    let wanted =
        [("-m", args.password_expire_min), ("-M", args.password_expire_max), ("-W", args.password_expire_warn)];
    if wanted.iter().all(|(_, days)| days.is_none()) {
        return Ok(Vec::new());
    }
    let current =
        Shadow::by_name(&args.name).map(|shadow| [shadow.min_age, shadow.max_age, shadow.warning]).unwrap_or_default();
    let mut command = None;
    for ((flag, days), current) in wanted.into_iter().zip(current) {
        if days.is_some_and(|days| days != current.unwrap_or(-1)) {
            command = Some(command.map_or_else(|| tool("chage"), Ok)?.option(flag, days));
        }
    }
    Ok(command.map(|command| command.arg(&args.name)).into_iter().collect())
}

/// The options that `useradd` and `usermod` share.
fn with_attributes(
    command: Command<'static>,
    tools: AccountTools,
    args: &UserArgs,
    changes: &Changes,
) -> Command<'static> {
    let command = command
        .option("-u", changes.uid)
        .flag("-o", args.non_unique && changes.uid.is_some())
        .option("-g", changes.gid)
        .option("-c", changes.comment.as_ref())
        .option("-d", changes.home.as_ref())
        .option("-s", changes.shell.as_ref());
    if tools == AccountTools::Libuser {
        return command;
    }
    let regroups = !changes.join.is_empty() || !changes.leave.is_empty();
    let date = |day: i64| if day < 0 { String::new() } else { Time::utc(day.saturating_mul(86400)).format("%Y-%m-%d") };
    command
        .option("-G", regroups.then(|| changes.groups.join(",")))
        .option("-e", changes.expires.map(date))
        .option("-f", changes.inactive)
        .option("-p", changes.password.as_ref().filter(|password| !is_secret(password)))
}

/// What the main command can't do, or can't do without showing a secret.
fn follow_ups(tools: AccountTools, name: &str, changes: &Changes) -> Result<Steps> {
    let mut steps = Vec::new();
    for (groups, libuser_flag, busybox_tool) in [(&changes.join, "-M", "adduser"), (&changes.leave, "-m", "delgroup")] {
        for group in groups {
            match tools {
                AccountTools::Shadow => {}
                AccountTools::Libuser => steps.push(tool("lgroupmod")?.args([libuser_flag, name, group])),
                AccountTools::BusyBox => steps.push(tool(busybox_tool)?.args([name, group])),
            }
        }
    }
    if tools == AccountTools::Libuser && changes.expires.or(changes.inactive).is_some() {
        steps.push(tool("lchage")?.option("-E", changes.expires).option("-I", changes.inactive).arg(name));
    }
    if let Some(password) =
        changes.password.as_ref().filter(|password| is_secret(password) || tools != AccountTools::Shadow)
    {
        steps.push(tool("chpasswd")?.arg("-e").stdin(format!("{name}:{password}\n")));
    }
    Ok(steps)
}

/// Marks such as `!` and `*` only say that there is no password.
fn is_secret(password: &str) -> bool {
    !password.trim_matches(['!', '*']).is_empty()
}

fn refuse_for_busybox(features: &[(&str, bool)]) -> Result<()> {
    match features.iter().find(|(_, used)| *used) {
        Some((feature, _)) => bail!("BusyBox's account tools do not support {feature}; install the shadow package."),
        None => Ok(()),
    }
}
