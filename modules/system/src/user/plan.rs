//! What must change about an account, whichever tools will change it.

use ferrible_sdk::accounts::{self, Group, Shadow, User};
use ferrible_sdk::prelude::*;

use super::args::{UpdatePassword, UserArgs};

/// The new value of each attribute that differs. For a new account, of each that was given.
#[derive(Default, PartialEq)]
pub struct Changes {
    pub uid: Option<u32>,
    pub gid: Option<u32>,
    pub join: Vec<String>,
    pub leave: Vec<String>,
    /// The groups asked for, of which `join` is a part.
    pub groups: Vec<String>,
    pub comment: Option<String>,
    pub home: Option<String>,
    pub shell: Option<String>,
    /// In days since 1970, where -1 is never.
    pub expires: Option<i64>,
    pub inactive: Option<i64>,
    pub password: Option<String>,
    pub lock: Option<bool>,
}

/// A group, by id if `name` is a number that one has.
fn find_group(name: &str) -> Result<Group> {
    let by_id = name.parse().ok().and_then(Group::by_id);
    by_id.or_else(|| Group::by_name(name)).ok_or_else(|| Error::new(format!("Group {name} does not exist")))
}

fn differing<T: PartialEq + Clone>(wanted: &Option<T>, current: &T) -> Option<T> {
    wanted.as_ref().filter(|wanted| *wanted != current).cloned()
}

impl Changes {
    pub fn to_create(args: &UserArgs) -> Result<Self> {
        let gid = args.group.as_deref().map(find_group).transpose()?.map(|group| group.gid);
        let mut groups = Vec::new();
        for name in args
            .groups
            .iter()
            .flatten()
            .flat_map(|names| names.split(','))
            .map(str::trim)
            .filter(|name| !name.is_empty())
        {
            let name = find_group(name)?.name;
            if !groups.contains(&name) {
                groups.push(name);
            }
        }
        Ok(Self {
            uid: args.uid,
            gid,
            join: groups.clone(),
            leave: Vec::new(),
            groups,
            comment: args.comment.clone(),
            home: args.home.clone(),
            shell: args.shell.clone(),
            expires: args.expiry_day(),
            inactive: args.password_expire_account_disable,
            password: args.password_to_store(),
            lock: None,
        })
    }

    pub fn to_modify(args: &UserArgs, user: &User) -> Result<Self> {
        let wanted = Self::to_create(args)?;
        let memberships = if args.groups.is_some() { accounts::groups_of(&user.name) } else { Vec::new() };
        let memberships: Vec<_> = memberships.into_iter().map(|group| group.name).collect();
        let join: Vec<_> = wanted.groups.iter().filter(|name| !memberships.contains(name)).cloned().collect();
        let leave: Vec<_> =
            memberships.into_iter().filter(|name| !args.append && !wanted.groups.contains(name)).collect();

        let reads_shadow =
            wanted.password.is_some() || args.password_lock.is_some() || wanted.expires.or(wanted.inactive).is_some();
        let shadow = reads_shadow.then(|| Shadow::by_name(&user.name)).flatten();
        let days = |field: fn(&Shadow) -> Option<i64>| shadow.as_ref().and_then(field).unwrap_or(-1);
        let stored =
            shadow.as_ref().filter(|_| user.password.len() <= 1).map_or(&user.password, |shadow| &shadow.password);
        let password = wanted.password.filter(|password| {
            args.update_password == UpdatePassword::Always
                && password.trim_start_matches('!') != stored.trim_start_matches('!')
        });
        Ok(Self {
            uid: differing(&wanted.uid, &user.uid),
            gid: differing(&wanted.gid, &user.gid),
            groups: if join.is_empty() && leave.is_empty() { Vec::new() } else { wanted.groups },
            join,
            leave,
            comment: differing(&wanted.comment, &user.gecos),
            home: differing(&wanted.home, &user.home),
            shell: differing(&wanted.shell, &user.shell),
            expires: differing(&wanted.expires, &days(|shadow| shadow.expires)),
            inactive: differing(&wanted.inactive, &days(|shadow| shadow.inactive)),
            // A new password brings its own lock.
            lock: differing(&args.password_lock, &stored.starts_with('!')).filter(|_| password.is_none()),
            password,
        })
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
