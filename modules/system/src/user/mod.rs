mod args;
mod home;
mod plan;
mod ssh_key;
mod steps;

use ferrible_sdk::accounts::{self, User};
use ferrible_sdk::command::Output;
use ferrible_sdk::prelude::*;

use self::args::UserArgs;
use self::plan::Changes;
use crate::text_file;
use crate::tool::{AccountTools, Presence, change_account, printed};

fn current(args: &UserArgs) -> Option<User> {
    match args.local {
        true => accounts::local::<User>().into_iter().find(|user| user.name == args.name),
        false => User::by_name(&args.name),
    }
}

fn run(module: &Module, args: UserArgs) -> Outcome {
    args.validate(module)?;
    let before = current(&args);
    if module.check_mode() && before.is_some() != (args.state == Presence::Present) {
        return module.exit_json().changed(true);
    }
    let report = Report::new().set("name", &args.name).set("state", args.state);
    let (report, output) = match (args.state, &before) {
        (Presence::Absent, None) => return Ok(report),
        (Presence::Absent, Some(_)) => {
            let output = change_account(&args.name, &steps::remove(&args)?)?;
            return Ok(report.changed(true).set("force", args.force).set("remove", args.remove).with(printed(output)));
        }
        (Presence::Present, None) => {
            (report.set("system", args.system).set("create_home", args.create_home), Some(create(&args)?))
        }
        (Presence::Present, Some(user)) => {
            (report.set("append", args.append).set("move_home", args.move_home), modify(module, &args, user)?)
        }
    };
    let mut changed = output.is_some();
    let user = before.filter(|_| !changed).or_else(|| current(&args));
    let user = user.with_context(|| format!("failed to look up user name: {}", args.name))?;
    let mut report = report.with(printed(output.unwrap_or_default())).with(describe(&args, &user));

    let home = Path::new(args.home.as_deref().unwrap_or(&user.home));
    if args.create_home && !home.exists() && !home.as_os_str().is_empty() {
        changed = true;
        if !module.check_mode() {
            home::create(&args, &user, home)?;
        }
    }
    if args.generate_ssh_key {
        let (generated, key) = ssh_key::ensure(module, &args, &user)?;
        changed |= generated;
        report = report.with(key);
    }
    let ageing = steps::ageing(&args)?;
    if !module.check_mode() {
        change_account(&args.name, &ageing)?;
    }
    Ok(report.changed(changed || !ageing.is_empty()))
}

fn create(args: &UserArgs) -> Result<Output> {
    let steps = steps::create(args, &Changes::to_create(args)?)?;
    if let Some(home) = args.home.as_ref().filter(|_| args.create_home) {
        home::create_parents(Path::new(home))?;
    }
    change_account(&args.name, &steps)
}

/// What the tools printed, or `None` if nothing had to change.
fn modify(module: &Module, args: &UserArgs, user: &User) -> Result<Option<Output>> {
    let changes = Changes::to_modify(args, user)?;
    if changes.is_empty() {
        return Ok(None);
    }
    let steps = steps::modify(args, &changes)?;
    if module.check_mode() {
        return Ok(Some(Output::default()));
    }
    if AccountTools::choose(args.local) == AccountTools::BusyBox {
        rewrite_passwd(module, user, &changes)?;
    }
    change_account(&args.name, &steps).map(Some)
}

/// BusyBox has no `usermod`.
fn rewrite_passwd(module: &Module, user: &User, changes: &Changes) -> Result<()> {
    let fields = [(&changes.comment, &user.gecos), (&changes.home, &user.home), (&changes.shell, &user.shell)];
    let [comment, home, shell] = fields.map(|(new, old)| new.as_ref().unwrap_or(old));
    if let Some(bad) = [comment, home, shell].iter().find(|field| field.contains([':', '\n'])) {
        bail!("'{bad}' cannot be stored in /etc/passwd, since it holds a colon or a line break.");
    }
    let (prefix, gid) = (format!("{}:", user.name), changes.gid.unwrap_or(user.gid));
    let entry = format!("{prefix}{}:{}:{gid}:{comment}:{home}:{shell}\n", user.password, user.uid);
    let old = text_file::read("/etc/passwd")?.unwrap_or_default();
    let new: String =
        old.split_inclusive('\n').map(|line| if line.starts_with(&prefix) { &entry } else { line }).collect();
    if new == old { Ok(()) } else { text_file::write(module, "/etc/passwd", &new) }
}

fn describe(args: &UserArgs, user: &User) -> Value {
    let mut values =
        json!({"uid": user.uid, "group": user.gid, "comment": user.gecos, "home": user.home, "shell": user.shell});
    if args.password.is_some() {
        values["password"] = json!("NOT_LOGGING_PASSWORD");
    }
    let others = accounts::groups_of(&user.name).into_iter().filter(|group| group.gid != user.gid);
    values["groups"] = json!(others.map(|group| group.name).collect::<Vec<_>>().join(","));
    values
}

pub fn definition() -> Definition {
    Definition::new("user", run)
}
