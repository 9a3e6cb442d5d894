//! Python's `os.path`, on text.

use std::borrow::Cow;
use std::process::{Command, Stdio};

use crate::text;

fn variable(name: &str) -> Option<String> {
    let valid = !name.is_empty() && !name.contains(['=', '\0']);
    valid.then(|| std::env::var_os(&*text::to_os(name))).flatten().map(|value| text::from_os(&value).into_owned())
}

/// What an option of type `path` undergoes: `$VARIABLES`, then `~`.
pub fn expand(path: &str) -> String {
    expand_user(&expand_vars(path)).into_owned()
}

/// Replaces a leading `~` or `~user` with that home folder. An unknown user is left as it is.
pub fn expand_user(path: &str) -> Cow<'_, str> {
    let Some(rest) = path.strip_prefix('~') else { return Cow::Borrowed(path) };
    let (user, tail) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let home = match user {
        "" => std::env::home_dir().map(|home| text::from_os(&home).into_owned()),
        _ => home_of(user),
    };
    match home.as_deref().map(|home| home.trim_end_matches('/')) {
        Some("") if tail.is_empty() => Cow::Borrowed("/"),
        Some(home) => Cow::Owned(format!("{home}{tail}")),
        None => Cow::Borrowed(path),
    }
}

/// A static binary can't load the system's name services, so a user who isn't in the local file is left to the shell.
fn home_of(user: &str) -> Option<String> {
    let passwd = std::fs::read("/etc/passwd").unwrap_or_default();
    let passwd = text::from_bytes(&passwd);
    if let Some(entry) = passwd.lines().find(|line| line.split(':').next() == Some(user)) {
        return entry.split(':').nth(5).map(str::to_owned);
    }
    let is_plain_name = user.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && user.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-@".contains(&byte));
    if !is_plain_name {
        return None;
    }
    let output =
        Command::new("/bin/sh").arg("-c").arg(format!("printf %s ~{user}")).stdin(Stdio::null()).output().ok()?;
    output.stdout.starts_with(b"/").then(|| text::from_bytes(&output.stdout).into_owned())
}

/// Replaces `$NAME` and `${NAME}` from the environment. An unset variable is left as it is.
pub fn expand_vars(path: &str) -> Cow<'_, str> {
    expand_vars_with(path, &variable)
}

/// [`expand_vars`], with the variables that `lookup` knows.
pub fn expand_vars_with<'a>(path: &'a str, lookup: &dyn Fn(&str) -> Option<String>) -> Cow<'a, str> {
    if !path.contains('$') {
        return Cow::Borrowed(path);
    }
    let mut expanded = String::with_capacity(path.len());
    let mut rest = path;
    let mut may_close = true;
    while let Some((before, after)) = rest.split_once('$') {
        expanded.push_str(before);
        let (name, length) = match after.strip_prefix('{').filter(|_| may_close).map(|inner| inner.split_once('}')) {
            Some(Some((name, _))) => (name, name.len() + 2),
            Some(None) => {
                may_close = false;
                ("", 0)
            }
            None => {
                let length = after.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(after.len());
                (&after[..length], length)
            }
        };
        match Some(name).filter(|name| !name.is_empty()).and_then(lookup) {
            Some(value) => expanded.push_str(&value),
            None => expanded.extend(["$", &after[..length]]),
        }
        rest = &after[length..];
    }
    Cow::Owned(expanded + rest)
}

/// `os.path.normpath`: drops `.`, `..` and doubled slashes without looking at the file system.
pub fn normalize(path: &str) -> String {
    let root = match path.len() - path.trim_start_matches('/').len() {
        0 => "",
        2 => "//",
        _ => "/",
    };
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            ".." if !root.is_empty() => {}
            _ => parts.push(part),
        }
    }
    if root.is_empty() && parts.is_empty() { ".".to_owned() } else { format!("{root}{}", parts.join("/")) }
}

/// `os.path.basename`: empty after a trailing slash.
pub fn basename(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// `os.path.dirname`.
pub fn dirname(path: &str) -> &str {
    let head = &path[..path.len() - basename(path).len()];
    Some(head.trim_end_matches('/')).filter(|trimmed| !trimmed.is_empty()).unwrap_or(head)
}

/// `os.path.splitext`.
pub fn splitext(path: &str) -> (&str, &str) {
    let name = basename(path).trim_start_matches('.');
    path.split_at(name.rfind('.').map_or(path.len(), |dot| path.len() - name.len() + dot))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_variables_expand() {
        let lookup = |name: &str| (name == "A").then(|| "$A".to_owned());
        assert_eq!(expand_vars_with("$A/${A}x/$B/${B}/$/${A", &lookup), "$A/$Ax/$B/${B}/$/${A");
    }

    #[test]
    fn a_name_that_a_shell_would_interpret_is_left_alone() {
        assert_eq!(expand_user("~$(id)/x"), "~$(id)/x");
        assert_eq!(expand_user("~no-such-user/x"), "~no-such-user/x");
    }

    #[test]
    fn parts_follow_python() {
        assert_eq!(["", "//a/../..", "a/./b//../../..", "///a/"].map(normalize), [".", "//", "..", "/a"]);
        assert_eq!((dirname("/a"), dirname("a//b"), basename("a/")), ("/", "a", ""));
        assert_eq!((splitext("a/.b"), splitext("a.tar.gz")), (("a/.b", ""), ("a.tar", ".gz")));
    }
}
