//! `generate_ssh_key`.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, fchown, lchown};
use std::time::Duration;

use ferrible_sdk::accounts::User;
use ferrible_sdk::command::get_bin_path;
use ferrible_sdk::prelude::*;

use super::args::UserArgs;
use crate::terminal::Terminal;
use crate::tool::{change_account, tool};

const DEFAULT_COMMENT: &str = "ansible-generated on $HOSTNAME";
/// Large RSA keys take this long on small machines.
const PATIENCE: Duration = Duration::from_secs(900);

/// Makes the key if it is needed. Returns whether it was, and the result's `ssh_*` values.
pub fn ensure(module: &Module, args: &UserArgs, user: &User) -> Result<(bool, Value)> {
    let relative = args.ssh_key_file.clone().unwrap_or_else(|| format!(".ssh/id_{}", args.ssh_key_type));
    let private = Path::new(&user.home).join(&relative);
    let public = private.with_added_extension("pub");
    if !relative.starts_with('/') && !Path::new(&user.home).exists() && !module.check_mode() {
        return Err(Error::new(format!("User {} home directory does not exist", user.name))
            .set("name", &user.name)
            .set("rc", 1));
    }
    let existing = [("private", &private), ("public", &public)].into_iter().find(|(_, path)| path.exists());
    match existing {
        Some((half, path)) if args.force => {
            module.warn(format!("Overwriting existing ssh key {half} file \"{}\"", path.display()))
        }
        Some((half, path)) => module.warn(format!(
            "Found existing ssh key {half} file \"{}\", no force, so skipping ssh-keygen generation",
            path.display()
        )),
        None => {}
    }
    let changed = existing.is_none() || args.force;
    if changed && !module.check_mode() {
        // Made in a private folder, because root must not write through whatever links the user's own folder holds.
        let made = module.tmpdir()?.join("key");
        generate(args, &made)?;
        install(&made, &private, 0o600, user)
            .and_then(|()| install(&made.with_added_extension("pub"), &public, 0o644, user))
            .with_context(|| format!("Cannot write the key {}", private.display()))?;
    }
    let fingerprint = if private.exists() {
        let output = tool("ssh-keygen")?.args(["-l", "-f"]).arg(&private).run()?;
        if output.success() { output.stdout } else { output.stderr }
    } else {
        String::new()
    };
    let public_key = fs::read_to_string(&public).ok().map(|key| key.trim().to_owned());
    let path = private.to_string_lossy();
    Ok((changed, json!({"ssh_fingerprint": fingerprint.trim(), "ssh_key_file": path, "ssh_public_key": public_key})))
}

fn generate(args: &UserArgs, path: &Path) -> Result<()> {
    let comment = match args.ssh_key_comment.as_str() {
        DEFAULT_COMMENT => DEFAULT_COMMENT.replace("$HOSTNAME", &nix::unistd::gethostname()?.to_string_lossy()),
        comment => comment.to_owned(),
    };
    let mut words =
        ["-q", "-t", &args.ssh_key_type, "-C", &comment, "-f", &path.to_string_lossy()].map(str::to_owned).to_vec();
    if let Some(bits) = args.ssh_key_bits.filter(|bits| *bits > 0) {
        words.extend(["-b".to_owned(), bits.to_string()]);
    }
    let Some(passphrase) = args.ssh_key_passphrase.as_deref().filter(|passphrase| !passphrase.is_empty()) else {
        return change_account(&args.name, &[tool("ssh-keygen")?.args(words).args(["-N", ""])]).map(drop);
    };
    // Typed at its prompts, since `-N` would show the passphrase in the process list.
    let mut command = std::process::Command::new(get_bin_path("ssh-keygen")?);
    command.args(words).env("SSH_ASKPASS_REQUIRE", "never");
    let mut terminal = Terminal::start(command, false)?;
    let mut printed = Vec::new();
    while terminal.read(&mut printed, Some(PATIENCE))? {
        if printed.ends_with(b": ") && String::from_utf8_lossy(&printed).contains("passphrase") {
            terminal.send_line(passphrase)?;
            printed.clear();
        }
    }
    match terminal.finish()? {
        Some(0) => Ok(()),
        rc => Err(Error::new(String::from_utf8_lossy(&printed).into_owned()).set("name", &args.name).set("rc", rc)),
    }
}

fn install(made: &Path, path: &Path, mode: u32, user: &User) -> io::Result<()> {
    if let Some(folder) = path.parent().filter(|folder| !folder.exists()) {
        fs::DirBuilder::new().mode(0o700).create(folder)?;
        lchown(folder, Some(user.uid), Some(user.gid))?;
    }
    if path.symlink_metadata().is_ok() {
        fs::remove_file(path)?;
    }
    let mut file = OpenOptions::new().write(true).create_new(true).mode(mode).open(path)?;
    file.write_all(&fs::read(made)?)?;
    fchown(&file, Some(user.uid), Some(user.gid))?;
    file.sync_all()
}
