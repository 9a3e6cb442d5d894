//! Turns a POSIX shell into a session: finds a private folder, uploads the binary, checks it and runs it.
//!
//! The shell runs the lines of its standard input that begin with a marker, and answers in lines that begin with it
//! too. So the command line is short and the same for every login shell, and stray input is never run.

use std::io;

use crate::Shell;

/// The binary's name on the host.
pub const BINARY: &str = "ferrible-core";
const UNPACKER: &str = "ferrible-unpack";
/// Every session's folder has a name that begins with this.
pub const FOLDER_PREFIX: &str = "ferrible-tmp-";
/// The folder under `remote_tmp` for programs that are kept between runs.
pub const KEPT_FOLDER: &str = "ferrible-kept";

/// The text for `sh -c`. It holds nothing that fish or tcsh would read differently in single quotes, and `sudo -i`
/// leaves a variable alone only when it has braces.
pub fn interpreter(marker: &str) -> String {
    format!(r#"while read -r _k _s; do if [ "${{_k}}" = {marker} ]; then eval "${{_s}}"; fi; done"#)
}

/// A binary to upload.
pub struct Image<'a> {
    pub content: &'a [u8],
    /// If `content` is packed: a small program that unpacks and verifies it, which is sent first.
    pub unpacker: Option<&'a [u8]>,
    /// What `uname -sm` may say, as a shell pattern.
    pub platform: &'a str,
}

impl Image<'_> {
    /// What rides with the script. The rest waits until something is about to read it.
    fn first_part(&self) -> &[u8] {
        self.unpacker.unwrap_or(self.content)
    }
}

pub enum Refusal {
    /// What `uname -sm` said instead.
    Platform(String),
    NoFolder,
}

pub struct Bootstrap<'a, 'b> {
    pub shell: &'a mut Shell<'b>,
    /// Letters and digits that nobody else can guess.
    pub marker: &'a str,
}

impl Bootstrap<'_, '_> {
    /// What `uname -sm` says.
    pub fn platform(&mut self) -> io::Result<String> {
        self.ask(r#"echo "$_k $(uname -sm)""#, &[])
    }

    /// Starts a binary that is on the host already, if it is there and will run. With `owned`, only if the user owns it
    /// and its folder.
    pub fn reuse(&mut self, path: &str, owned: bool) -> io::Result<bool> {
        let check = if owned { r#"[ -O "$_p" ] && [ -O "${_p%/*}" ] && "# } else { "" };
        let script = format!(r#"_p={}; {check}[ -x "$_p" ] && {{ {RUN}; }}; echo "$_k absent""#, quote_path(path));
        Ok(self.ask(&script, &[])? == "ready")
    }

    /// Uploads the binary to the first of the folders where it runs, and starts it.
    pub fn install(&mut self, image: &Image, mut folders: &[String], name: &str) -> io::Result<Result<(), Refusal>> {
        while !folders.is_empty() {
            let mut reply = self.ask(&upload_script(image, folders, name), image.first_part())?;
            // A short upload means that the input has ended, and then this second step never arrives.
            if reply == "stored" {
                reply = match image.unpacker {
                    Some(_) => self.ask(&unpack_script(image.content.len()), image.content)?,
                    None => self.ask(&format!("{RUN}; {GIVE_UP}"), &[])?,
                };
            }
            match reply.split_once(' ').unwrap_or((&reply, "")) {
                ("ready", _) => return Ok(Ok(())),
                ("platform", platform) => return Ok(Err(Refusal::Platform(platform.to_owned()))),
                (_, tried) => folders = folders.get(tried.len().max(1)..).unwrap_or_default(),
            }
        }
        Ok(Err(Refusal::NoFolder))
    }

    fn ask(&mut self, script: &str, content: &[u8]) -> io::Result<String> {
        // The blank lines end whatever a failed upload left unread.
        self.shell.send(format!("\n\n\n\n{} {script}\n", self.marker).as_bytes())?;
        self.shell.send(content)?;
        self.shell.reply(self.marker)
    }
}

/// The shell stays, to remove the folder should the session be killed. It goes on only if the binary would not start.
const RUN: &str = r#""$_p" --session "$_k" "$_d"; case $? in 126|127) ;; *) exit;; esac"#;
const GIVE_UP: &str = r#"[ -z "$_d" ] || rm -rf "$_d"; _d=; echo "$_k failed $_n""#;

/// A folder is used only if nobody else can rename what is made in it: it is the user's own, or root's and sticky.
fn upload_script(image: &Image, folders: &[String], name: &str) -> String {
    let first = format!("head -c {}", image.first_part().len());
    let (file, programs) = match image.unpacker {
        Some(_) => (UNPACKER, r#""$_p" "$_f""#),
        None => (BINARY, r#""$_p""#),
    };
    let folders: Vec<_> = folders.iter().map(|folder| quote_path(folder)).collect();
    let (folders, platform) = (folders.join(" "), image.platform);
    let refuse = |reply: &str| format!(r#"{{ {first} >/dev/null; {reply}; continue; }}"#);
    let mut steps = vec![r#"_d=; _n=; trap '[ ! -d "$_d" ] || rm -rf "$_d"' EXIT; trap exit HUP INT PIPE TERM"#.into()];
    if platform != "*" {
        let refusal = refuse(r#"echo "$_k platform $_u""#);
        steps.push(format!("_u=$(uname -sm); case $_u in {platform}) ;; *) {refusal};; esac"));
    }
    steps.push(format!(
        "for _t in {folders}; do _n=x$_n; \
           [ -d \"$_t\" ] || (umask 077; [ -n \"$_t\" ] && mkdir -p \"$_t\") || continue; \
           [ -O \"$_t\" ] || [ -n \"$(find \"$_t/.\" -prune -user 0 -perm -1000)\" ] || continue; \
           mkdir -m 700 \"$_t/{FOLDER_PREFIX}{name}\" || continue; \
           _d=$_t/{FOLDER_PREFIX}{name}; _p=$_d/{BINARY}; _f=$_d/{file}; \
           true >\"$_p\" >\"$_f\" && chmod 700 {programs} && [ -x \"$_p\" ] && break; \
           rm -rf \"$_d\"; _d=; \
         done; [ -n \"$_d\" ] || {}",
        refuse(GIVE_UP)
    ));
    steps.push(format!(r#"if {first} >"$_f"; then echo "$_k stored"; else {GIVE_UP}; fi"#));
    // The one-pass loop gives `continue` somewhere to go.
    format!("for _o in 1; do {}; done", steps.join("; "))
}

/// An unpacker that will not start has read nothing, and the shell would read it all, a byte at a time.
fn unpack_script(size: usize) -> String {
    format!(r#""$_f" >"$_p"; case $? in 0) {RUN};; 126|127) head -c {size} >/dev/null;; esac; {GIVE_UP}"#)
}

/// Quotes a path so that the shell expands a leading `~` or `~user`, and `$NAME` and `${NAME}`, and nothing else.
fn quote_path(path: &str) -> String {
    let (home, rest) = path.split_at(path.find('/').map_or(path.len(), |slash| slash + 1));
    let plain = |character: char| character.is_ascii_alphanumeric() || "._-/".contains(character);
    let (home, rest) = match home.strip_prefix('~') {
        Some(user) if user.chars().all(plain) => (home, rest),
        _ => ("", path),
    };
    let mut quoted = home.to_owned();
    if !rest.is_empty() {
        quoted.push('"');
        for (index, character) in rest.char_indices() {
            if matches!(character, '"' | '\\' | '`') || character == '$' && !names_variable(&rest[index + 1..]) {
                quoted.push('\\');
            }
            quoted.push(if character == '\n' { ' ' } else { character });
        }
        quoted.push('"');
    }
    quoted
}

fn names_variable(after_dollar: &str) -> bool {
    let starts = |text: &str| text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
    match after_dollar.strip_prefix('{').and_then(|inside| inside.split_once('}')) {
        Some((name, _)) => starts(name) && name.chars().all(|inner| inner.is_ascii_alphanumeric() || inner == '_'),
        None => starts(after_dollar),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_homes_and_variables_are_expanded() {
        for (path, expanded) in [
            ("~/.ansible/tmp", "/home/a b/.ansible/tmp"),
            ("~", "/home/a b"),
            ("$HOME/x/${HOME}", "/home/a b/x//home/a b"),
            ("/tmp/$(echo x) `echo y` \"*\\ ${HOME:-z} $$", "/tmp/$(echo x) `echo y` \"*\\ ${HOME:-z} $$"),
            ("~;echo/x", "~;echo/x"),
        ] {
            let script = format!("printf %s {}", quote_path(path));
            let printed = std::process::Command::new("sh").args(["-c", &script]).env("HOME", "/home/a b").output();
            assert_eq!(String::from_utf8(printed.unwrap().stdout).unwrap(), expanded);
        }
    }
}
