use std::collections::HashSet;
use std::fs::{self, DirBuilder};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};

use ferrible_modules_net::http;
use ferrible_sdk::accounts::User;
use ferrible_sdk::files::{Attributes, Edit, Install, Mode, real_path};
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::text;

use crate::editing::{State, end_line};
use crate::text_of;

/// Add or remove the SSH keys that may log in as a user.
///
/// # Examples
/// ```yaml
/// - ansible.posix.authorized_key: {user: deploy, key: "{{ lookup('file', 'deploy.pub') }}"}
/// ```
///
/// # Returns
/// - `keyfile` (str): the file that holds the keys.
#[derive(Args)]
#[args(supports_check_mode)]
struct AuthorizedKey {
    /// The account.
    user: String,
    /// Public keys, one on each line, or an `https://` or `file://` URL that lists them.
    key: String,
    /// The file to change, instead of the user's `~/.ssh/authorized_keys`.
    path: Option<PathBuf>,
    /// Create the file's folder, and make it the user's and private. Turn this off for a `path` in a shared folder.
    #[arg(default = true)]
    manage_dir: bool,
    /// Whether the keys should be there.
    #[arg(default = "present")]
    state: State,
    /// sshd's options for these keys, such as `no-pty,from="10.0.0.1"`.
    key_options: Option<String>,
    /// Remove everything else from the file.
    #[arg(default = false)]
    exclusive: bool,
    /// A comment to replace the keys' own.
    comment: Option<String>,
    /// Check the certificate of the server that a URL names.
    #[arg(default = true)]
    validate_certs: bool,
    /// Write through a link at the file's path, instead of replacing it.
    #[arg(default = false)]
    follow: bool,
}

pub fn definition() -> Definition {
    Definition::new("authorized_key", run).collection("ansible.posix")
}

#[derive(Clone, Copy)]
struct Key<'a> {
    options: &'a str,
    kind: &'a str,
    blob: &'a str,
    comment: &'a str,
}

/// Splits at each `separator` that is outside double quotes.
fn split_unquoted(text: &str, separator: fn(char) -> bool) -> impl Iterator<Item = &str> {
    let (mut quoted, mut escaped) = (false, false);
    text.split(move |character| {
        quoted ^= character == '"' && !escaped;
        escaped = character == '\\' && !escaped;
        !quoted && separator(character)
    })
}

impl<'a> Key<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let is_kind = |word: &str| {
            ["ssh-", "ecdsa-sha2-", "sk-", "rsa-sha2-", "webauthn-sk-"].iter().any(|start| word.starts_with(start))
        };
        let next_word = |text: &'a str| {
            let word = split_unquoted(text, char::is_whitespace).next().unwrap_or_default();
            (word, text[word.len()..].trim_start())
        };
        let line = Some(line.trim()).filter(|line| !line.starts_with('#'))?;
        let (options, rest) = Some(next_word(line)).filter(|(word, _)| !is_kind(word)).unwrap_or(("", line));
        let (kind, rest) = next_word(rest);
        let (blob, comment) = next_word(rest);
        (is_kind(kind) && !blob.is_empty()).then_some(Key { options, kind, blob, comment })
    }

    fn is_same_as(&self, other: &Key) -> bool {
        let options = |text| split_unquoted(text, |character| character == ',').collect::<HashSet<_>>();
        self.kind == other.kind
            && options(self.options) == options(other.options)
            && self.comment.split_whitespace().eq(other.comment.split_whitespace())
    }

    fn line(&self) -> String {
        let space = if self.options.is_empty() { "" } else { " " };
        format!("{}{space}{} {} {}\n", self.options, self.kind, self.blob, self.comment)
    }
}

fn run(module: &Module, args: AuthorizedKey) -> Outcome {
    if [&args.key_options, &args.comment].into_iter().flatten().any(|text| text.trim().contains(['\n', '\r'])) {
        bail!("key_options and comment must each be a single line");
    }
    let listed = args.listed_keys()?;
    let mut wanted = Vec::new();
    for line in listed.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#')) {
        let key = Key::parse(line).with_context(|| format!("invalid key specified: {line}"))?;
        let options = args.key_options.as_deref().map_or(key.options, str::trim);
        wanted.push(Key { options, comment: args.comment.as_deref().map_or(key.comment, str::trim), ..key });
    }

    let user = User::by_name(&args.user);
    let path = match (&args.path, &user) {
        (Some(path), _) if user.is_some() || module.check_mode() => path.clone(),
        (None, Some(user)) => Path::new(&text::to_os(&user.home)).join(".ssh/authorized_keys"),
        _ if module.check_mode() => {
            bail!("Either user must exist or you must provide full path to key file in check mode")
        }
        _ => bail!("Failed to lookup user {0}: \"getpwnam(): name not found: '{0}'\"", args.user),
    };
    if let Some(user) = &user {
        refuse_redirection(&path, user)?;
    }
    let mut edit = Edit::open(&path)?;
    let keyfile = if args.follow { real_path(&path)? } else { path.clone() };
    if !args.follow {
        edit = edit.replacing_link();
    }

    let after = args.rewrite(&edit.text(), &wanted);
    let changed = after != edit.text();
    if let Some(user) = user.filter(|_| changed && !module.check_mode()) {
        let owned = |mode| {
            let mut attributes = Attributes::default().with_mode(Some(Mode::exact(mode)));
            (attributes.uid, attributes.gid) = (Some(user.uid), Some(user.gid));
            attributes
        };
        if let Some(folder) = path.parent().filter(|_| args.manage_dir) {
            if !folder.exists() {
                DirBuilder::new()
                    .mode(0o700)
                    .create(folder)
                    .with_context(|| format!("Failed to create directory {}", folder.display()))?;
            }
            owned(0o700).apply(module, folder)?;
        }
        edit.save_text(module, &after, &Install { attributes: owned(0o600), ..Install::default() })?;
    }
    let report = Report::new().with(module.params()).changed(changed).set("keyfile", text_of(&keyfile));
    Ok(if changed && module.diff_mode() { report.diff(edit.diff(&after)) } else { report })
}

/// The file is handed to the user, so a link of theirs must not lead to what someone else owns.
fn refuse_redirection(path: &Path, user: &User) -> Result<()> {
    let is_theirs = |found: fs::Metadata| found.uid() == user.uid;
    for link in path.ancestors().filter(|part| part.is_symlink() && part.symlink_metadata().is_ok_and(is_theirs)) {
        let target = real_path(link)?;
        if !target.ancestors().find_map(|part| part.metadata().ok()).is_some_and(is_theirs) {
            bail!("refusing to follow {}: {} does not belong to {}", link.display(), target.display(), user.name);
        }
    }
    Ok(())
}

impl AuthorizedKey {
    fn listed_keys(&self) -> Result<String> {
        let key = self.key.trim();
        let bytes = match key.split_once("://") {
            Some(("http" | "https", _)) => http::fetch(key, self.validate_certs),
            Some(("file", path)) => fs::read(text::to_os(path)).map_err(Error::from),
            _ => return Ok(self.key.clone()),
        };
        Ok(text::from_bytes(&bytes.with_context(|| format!("Error getting key from: {key}"))?).into_owned())
    }

    /// Lines that stay are kept as they are. A key whose options or comment change moves to the end.
    fn rewrite(&self, before: &str, wanted: &[Key]) -> String {
        let mut missing: Vec<_> = wanted.iter().filter(|_| self.state == State::Present).collect();
        let mut after = String::new();
        for line in before.split_inclusive('\n') {
            let old = Key::parse(line);
            let keep = match old.and_then(|old| Some((old, wanted.iter().rfind(|key| key.blob == old.blob)?))) {
                Some((old, new)) if self.state == State::Present && old.is_same_as(new) => {
                    missing.retain(|key| key.blob != old.blob);
                    true
                }
                Some(_) => false,
                None => !(self.exclusive && self.state == State::Present),
            };
            after.extend(keep.then_some(line));
        }
        for (index, key) in missing.iter().enumerate() {
            if missing[index + 1..].iter().all(|later| later.blob != key.blob) {
                end_line(&mut after);
                after += &key.line();
            }
        }
        after
    }
}
