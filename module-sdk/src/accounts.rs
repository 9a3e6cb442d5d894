//! Users and groups, read from the account files.
//!
//! A statically linked program can't load the C library's name-service plugins, so accounts that come from a
//! directory (LDAP, SSSD, systemd) are asked of `getent`, and only when the files don't have them.

use std::collections::HashMap;

use ferrible_pycompat::text;

use crate::command::{Command, find_bin};

/// One of the account databases: a line for each entry, with fields separated by colons.
pub trait Entry: Sized {
    /// Its name under `/etc`, in `nsswitch.conf` and for `getent`.
    const DATABASE: &'static str;

    /// Reads one line's fields.
    fn parse(fields: &[&str]) -> Option<Self>;

    /// Asks the C library, by id or by name. Never called in a static binary.
    #[doc(hidden)]
    fn from_c_library(_by_id: bool, _key: &str) -> Option<Self> {
        None
    }
}

/// An entry of `passwd`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct User {
    pub name: String,
    pub password: String,
    pub uid: u32,
    pub gid: u32,
    pub gecos: String,
    pub home: String,
    pub shell: String,
}

/// An entry of `group`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Group {
    pub name: String,
    pub password: String,
    pub gid: u32,
    pub members: Vec<String>,
}

/// An entry of `shadow`, which only root can read. Times are in days; an empty field is `None`.
#[derive(Clone, PartialEq, Eq)]
pub struct Shadow {
    pub name: String,
    pub password: String,
    pub min_age: Option<i64>,
    pub max_age: Option<i64>,
    pub warning: Option<i64>,
    pub inactive: Option<i64>,
    pub expires: Option<i64>,
}

impl Entry for User {
    const DATABASE: &'static str = "passwd";

    fn parse(fields: &[&str]) -> Option<Self> {
        let field = |index: usize| fields.get(index).copied().unwrap_or_default().to_owned();
        let (uid, gid) = (fields.get(2)?.parse().ok()?, fields.get(3)?.parse().ok()?);
        Some(Self { name: field(0), password: field(1), uid, gid, gecos: field(4), home: field(5), shell: field(6) })
    }

    fn from_c_library(by_id: bool, key: &str) -> Option<Self> {
        use nix::unistd::{Uid, User};
        let user =
            if by_id { User::from_uid(Uid::from_raw(key.parse().ok()?)) } else { User::from_name(key) }.ok()??;
        Some(Self {
            name: user.name,
            password: user.passwd.to_string_lossy().into_owned(),
            uid: user.uid.as_raw(),
            gid: user.gid.as_raw(),
            gecos: user.gecos.to_string_lossy().into_owned(),
            home: user.dir.to_string_lossy().into_owned(),
            shell: user.shell.to_string_lossy().into_owned(),
        })
    }
}

impl Entry for Group {
    const DATABASE: &'static str = "group";

    fn parse(fields: &[&str]) -> Option<Self> {
        let [name, password, gid, rest @ ..] = fields else { return None };
        let members = rest.first().copied().unwrap_or_default().split(',').map(str::trim_start);
        let members = members.filter(|member| !member.is_empty()).map(str::to_owned).collect();
        Some(Self { name: (*name).to_owned(), password: (*password).to_owned(), gid: gid.parse().ok()?, members })
    }

    fn from_c_library(by_id: bool, key: &str) -> Option<Self> {
        use nix::unistd::{Gid, Group};
        let group =
            if by_id { Group::from_gid(Gid::from_raw(key.parse().ok()?)) } else { Group::from_name(key) }.ok()??;
        let password = group.passwd.to_string_lossy().into_owned();
        Some(Self { name: group.name, password, gid: group.gid.as_raw(), members: group.mem })
    }
}

impl Entry for Shadow {
    const DATABASE: &'static str = "shadow";

    fn parse(fields: &[&str]) -> Option<Self> {
        let [name, password, ..] = fields else { return None };
        let days = |index: usize| fields.get(index)?.parse().ok().filter(|days| *days >= 0);
        Some(Self {
            name: (*name).to_owned(),
            password: (*password).to_owned(),
            min_age: days(3),
            max_age: days(4),
            warning: days(5),
            inactive: days(6),
            expires: days(7),
        })
    }
}

impl User {
    /// The user called `name`, in the files or a directory.
    pub fn by_name(name: &str) -> Option<Self> {
        find(NAME, name)
    }

    /// The first user with this id.
    pub fn by_id(uid: u32) -> Option<Self> {
        find(ID, &uid.to_string())
    }

    /// The user that this process acts as.
    pub fn current() -> Option<Self> {
        Self::by_id(nix::unistd::geteuid().as_raw())
    }
}

impl Group {
    /// The group called `name`, in the files or a directory.
    pub fn by_name(name: &str) -> Option<Self> {
        find(NAME, name)
    }

    /// The first group with this id.
    pub fn by_id(gid: u32) -> Option<Self> {
        find(ID, &gid.to_string())
    }
}

impl Shadow {
    /// The password and ageing of the user called `name`.
    pub fn by_name(name: &str) -> Option<Self> {
        find(NAME, name)
    }
}

/// The name of the user with this id.
pub fn user_name(uid: u32) -> Option<String> {
    User::by_id(uid).map(|user| user.name)
}

/// The name of the group with this id.
pub fn group_name(gid: u32) -> Option<String> {
    Group::by_id(gid).map(|group| group.name)
}

/// The groups that list `user` as a member.
pub fn groups_of(user: &str) -> Vec<Group> {
    all::<Group>().into_iter().filter(|group| group.members.iter().any(|member| member == user)).collect()
}

/// Every entry in the file under `/etc`.
pub fn local<T: Entry>() -> Vec<T> {
    lines(&read_etc(T::DATABASE)).filter_map(parse_line).collect()
}

/// Every entry, with those of any directory service that lets itself be listed.
pub fn all<T: Entry>() -> Vec<T> {
    // systemd's source only adds users of its own making, unless someone has given it records.
    let has_records = || {
        USER_RECORD_FOLDERS
            .iter()
            .any(|folder| std::fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()))
    };
    let listed = sources(T::DATABASE).iter().any(|source| source != "files" && (source != "systemd" || has_records()));
    match listed.then(|| getent(&[T::DATABASE])).flatten() {
        Some(text) => lines(&text).filter_map(parse_line).collect(),
        None => local(),
    }
}

/// Remembers the names of ids, for a module that describes many files.
#[derive(Debug, Default)]
pub struct Names {
    users: HashMap<u32, Option<String>>,
    groups: HashMap<u32, Option<String>>,
}

impl Names {
    /// As [`user_name`].
    pub fn user(&mut self, uid: u32) -> Option<&str> {
        self.users.entry(uid).or_insert_with(|| user_name(uid)).as_deref()
    }

    /// As [`group_name`].
    pub fn group(&mut self, gid: u32) -> Option<&str> {
        self.groups.entry(gid).or_insert_with(|| group_name(gid)).as_deref()
    }
}

const NAME: usize = 0;
const ID: usize = 2;
const USER_RECORD_FOLDERS: [&str; 5] =
    ["/etc/userdb", "/run/userdb", "/run/host/userdb", "/usr/lib/userdb", "/var/lib/systemd/home"];

/// The first entry whose field number `column` is `key`.
fn find<T: Entry>(column: usize, key: &str) -> Option<T> {
    let in_files = || pick(&read_etc(T::DATABASE), column, key);
    let in_directory = || {
        let answer = getent(&[T::DATABASE, "--", key])?;
        // `getent` takes digits for an id. Otherwise trust it: a directory may know one account by several names.
        let is_number = key.bytes().all(|byte| byte.is_ascii_digit());
        if is_number { pick(&answer, column, key) } else { lines(&answer).find_map(parse_line) }
    };
    let sources = sources(T::DATABASE);
    // macOS keeps its accounts in a directory service, has no `getent`, and links the C library dynamically.
    if cfg!(target_os = "macos") {
        T::from_c_library(column == ID, key)
    } else if key.is_empty() || sources.iter().all(|source| source == "files") {
        in_files()
    } else if matches!(sources[0].as_str(), "files" | "compat") {
        in_files().or_else(in_directory)
    } else {
        in_directory().or_else(in_files)
    }
}

fn pick<T: Entry>(text: &str, column: usize, key: &str) -> Option<T> {
    lines(text).filter(|line| line.split(':').nth(column) == Some(key)).find_map(parse_line)
}

/// The lines that are entries, rather than comments or NIS's `+` and `-` rules.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split('\n').map(str::trim_start).filter(|line| !line.is_empty() && !line.starts_with(['#', '+', '-']))
}

fn parse_line<T: Entry>(line: &str) -> Option<T> {
    T::parse(&line.split(':').collect::<Vec<_>>())
}

fn read_etc(name: &str) -> String {
    std::fs::read(format!("/etc/{name}")).map(|bytes| text::from_bytes(&bytes).into_owned()).unwrap_or_default()
}

/// Where the system looks for entries of `database`, in order. Empty if it is configured nowhere.
fn sources(database: &str) -> Vec<String> {
    let configuration = std::fs::read_to_string("/etc/nsswitch.conf")
        .or_else(|_| std::fs::read_to_string("/usr/etc/nsswitch.conf"))
        .unwrap_or_default();
    let line =
        configuration.lines().find_map(|line| line.trim().strip_prefix(database)?.trim_start().strip_prefix(':'));
    let words = line.and_then(|line| line.split('#').next()).unwrap_or_default().split_whitespace();
    words.filter(|word| !word.contains(['[', ']', '='])).map(str::to_owned).collect()
}

fn getent(arguments: &[&str]) -> Option<String> {
    Some(Command::new([find_bin("getent")?]).args(arguments).check().ok()?.stdout)
}

#[cfg(test)]
mod tests {
    use super::*;

    const PASSWD: &str = "# note\n+@staff\nbroken\nann:x:1000:100:Ann,,,:/home/ann:/bin/sh\nalias:x:1000:100::/:\n";

    #[test]
    fn the_first_matching_entry_wins() {
        assert_eq!(pick::<User>(PASSWD, ID, "1000").unwrap().name, "ann");
        assert_eq!(pick::<User>(PASSWD, NAME, "alias").unwrap().shell, "");
        assert_eq!(pick::<User>(PASSWD, NAME, "broken"), None);
    }

    #[test]
    fn a_group_may_have_no_members() {
        assert_eq!(parse_line::<Group>("a:x:5:").unwrap().members, Vec::<String>::new());
        assert_eq!(parse_line::<Group>("a:x:5:b,c").unwrap().members, ["b", "c"]);
    }

    #[test]
    fn empty_ageing_fields_are_unset() {
        let shadow = parse_line::<Shadow>("ann:!:19000:0:99999:7:::").unwrap();
        assert_eq!((shadow.min_age, shadow.max_age, shadow.expires), (Some(0), Some(99999), None));
    }

    #[test]
    fn root_is_found_and_a_stranger_is_not() {
        assert_eq!(user_name(0).as_deref(), Some("root"));
        assert_eq!(User::by_name("-no such user"), None);
    }
}
