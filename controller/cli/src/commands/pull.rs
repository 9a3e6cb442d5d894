//! `ferrible pull`, or `ansible-pull`: check a repository out, and run its playbook on this machine.

use std::hash::{BuildHasher, RandomState};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use ferrible_config::settings;
use ferrible_pycompat::text;
use ferrible_value::{Error, Result, Text, Value, json, map, notice, paths};

use crate::options::{ConnectionOptions, ExtraVars, InventoryOptions, ModulePath, VaultOptions};
use crate::{App, Exit};

#[derive(clap::Args)]
pub struct Args {
    /// In the repository. The default is the first of FQDN.yml, HOSTNAME.yml and local.yml
    #[arg(value_name = "PLAYBOOK")]
    playbooks: Vec<PathBuf>,
    /// The repository
    #[arg(short = 'U', long)]
    url: String,
    /// The branch, tag or commit
    #[arg(short = 'C', long)]
    checkout: Option<String>,
    /// Where the working copy goes
    #[arg(short, long)]
    directory: Option<String>,
    /// The module that checks it out
    #[arg(short, long, default_value = "git", value_parser = ["git"])]
    module_name: String,
    /// Run the playbook only if the repository has changed
    #[arg(short, long)]
    only_if_changed: bool,
    /// First wait a random time, up to this many seconds
    #[arg(short, long)]
    sleep: Option<u32>,
    /// Run the playbook even if the repository could not be updated
    #[arg(short, long)]
    force: bool,
    /// Remove the working copy afterwards
    #[arg(long)]
    purge: bool,
    /// Fetch the whole history
    #[arg(long)]
    full: bool,
    /// Discard changes in the working copy
    #[arg(long)]
    clean: bool,
    /// Bring submodules to their branch's newest commit
    #[arg(long)]
    track_subs: bool,
    /// Accept the repository's SSH host key if it is not known
    #[arg(long)]
    accept_host_key: bool,
    /// Run only a commit whose GPG signature is good
    #[arg(long)]
    verify_commit: bool,
    /// Run only the tasks with these tags; may be repeated
    #[arg(short, long)]
    tags: Vec<String>,
    /// Leave out the tasks with these tags; may be repeated
    #[arg(long)]
    skip_tags: Vec<String>,
    /// Change nothing but the working copy, and report what would change
    #[arg(long)]
    check: bool,
    /// Show the differences in files that change
    #[arg(long)]
    diff: bool,
    /// Ask for the become password
    #[arg(short = 'K', long)]
    ask_become_pass: bool,
    /// A file that holds the become password, or a script that prints it
    #[arg(long, alias = "become-pass-file", value_name = "FILE")]
    become_password_file: Option<String>,
    #[command(flatten)]
    inventory: InventoryOptions,
    #[command(flatten)]
    extra_vars: ExtraVars,
    #[command(flatten)]
    module_path: ModulePath,
    #[command(flatten)]
    vault: VaultOptions,
    #[command(flatten)]
    connection: ConnectionOptions,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let names = own_names();
    let default = || app.config.get(&settings::ANSIBLE_HOME).join("pull").join(&names[0]);
    let folder = args.directory.as_ref().map_or_else(default, |folder| paths::resolve(folder, None));
    if let Some(most) = args.sleep {
        let seconds = RandomState::new().hash_one(()) % (u64::from(most) + 1);
        app.screen.print(&format!("Sleeping for {seconds} seconds..."));
        app.screen.flush();
        std::thread::sleep(Duration::from_secs(seconds));
    }

    let checkout = args.checkout_command(&folder)?.stderr(Stdio::inherit()).output().map_err(cannot_start)?;
    app.screen.write(&checkout.stdout);
    if !checkout.status.success() {
        // A commit that failed verification is checked out all the same, and must not run.
        if !args.force || args.verify_commit {
            return Ok(exit(checkout.status));
        }
        notice::warn("Unable to update repository. Continuing with (forced) run of playbook.");
    } else if args.only_if_changed && !text::from_bytes(&checkout.stdout).contains("localhost | CHANGED") {
        app.screen.print("Repository has not changed, quitting.");
        return Ok(Exit::SUCCESS);
    }

    let usual = || names.iter().map(String::as_str).chain(["local"]).map(|name| PathBuf::from(format!("{name}.yml")));
    let exists = |name: &PathBuf| folder.join(name).is_file();
    let playbooks =
        if args.playbooks.is_empty() { Vec::from_iter(usual().find(exists)) } else { args.playbooks.clone() };
    if playbooks.is_empty() || !playbooks.iter().all(exists) {
        return Err(Error::options(format_args!("Could not find a playbook to run in {}.", folder.display())));
    }
    app.screen.flush();
    let status =
        args.playbook_command(&names)?.arg("--").args(playbooks).current_dir(&folder).status().map_err(cannot_start)?;
    if args.purge {
        std::fs::remove_dir_all(&folder)
            .map_err(|error| Error::new(format_args!("Failed to remove {}: {error}", folder.display())))?;
    }
    Ok(exit(status))
}

impl Args {
    fn checkout_command(&self, folder: &Path) -> Result<Command> {
        let mut arguments = map! {
            "repo" => &self.url,
            "dest" => Value::from(folder),
            "version" => self.checkout.as_ref(),
            "key_file" => self.connection.private_key.as_ref(),
            "depth" => (!self.full).then_some(1),
            "force" => self.clean,
            "accept_hostkey" => self.accept_host_key,
            "verify_commit" => self.verify_commit,
            "track_submodules" => self.track_subs,
        };
        arguments.entries_mut().retain(|_, value| value.is_truthy());
        let mut command = ourselves("adhoc")?;
        command.args([
            "localhost",
            "--inventory=localhost,",
            "--module-name",
            &format!("ansible.builtin.{}", self.module_name),
        ]);
        command.arg("--args").arg(json::dump(&arguments.into(), &json::Style::default())?);
        command.env("ANSIBLE_LOAD_CALLBACK_PLUGINS", "false").stdin(Stdio::inherit());
        Ok(command)
    }

    /// A new process, since the working copy may bring an ansible.cfg of its own.
    fn playbook_command(&self, names: &[String]) -> Result<Command> {
        let absolute = |path: &String| Text::from(&*paths::resolve(path, None)).to_string();
        let this_host = format!("localhost,{},127.0.0.1", names.join(","));
        let mut command = ourselves("playbook")?;
        for (flag, values) in [
            ("inventory", self.inventory.inventory.clone()),
            ("limit", vec![self.inventory.limit.clone().unwrap_or(this_host)]),
            ("tags", self.tags.clone()),
            ("skip-tags", self.skip_tags.clone()),
            ("extra-vars", self.extra_vars.extra_vars.clone()),
            ("module-path", self.module_path.module_path.clone()),
            ("vault-id", self.vault.vault_ids.clone()),
            ("vault-password-file", self.vault.vault_password_files.iter().map(absolute).collect()),
            ("become-password-file", self.become_password_file.iter().map(absolute).collect()),
        ] {
            command.args(values.iter().map(|value| format!("--{flag}={value}")));
        }
        let switches = [
            ("--check", self.check),
            ("--diff", self.diff),
            ("--ask-become-pass", self.ask_become_pass),
            ("--ask-vault-password", self.vault.ask_vault_password),
            ("--flush-cache", self.inventory.flush_cache),
            ("--list-hosts", self.inventory.list_hosts),
        ];
        command.args(switches.into_iter().filter_map(|(flag, is_on)| is_on.then_some(flag)));
        Ok(command)
    }
}

fn ourselves(verb: &str) -> Result<Command> {
    let mut command = Command::new(std::env::current_exe().map_err(cannot_start)?);
    command.arg0("ferrible").args([verb, "--connection=local"]).args((0..notice::verbosity()).map(|_| "-v"));
    Ok(command)
}

fn cannot_start(error: std::io::Error) -> Error {
    Error::new(format_args!("Cannot start another ferrible: {error}"))
}

fn exit(status: ExitStatus) -> Exit {
    status.code().and_then(|code| u8::try_from(code).ok()).map_or(Exit::INTERRUPTED, Exit)
}

/// The names that this machine goes by, the fully qualified one first.
fn own_names() -> Vec<String> {
    let ask = |program, flag| {
        let output = Command::new(program).arg(flag).output().ok().filter(|output| output.status.success())?;
        Some(text::from_bytes(&output.stdout).trim().to_owned()).filter(|name| !name.is_empty())
    };
    let node = ask("uname", "-n").unwrap_or_else(|| "localhost".into());
    let full = ask("hostname", "-f").unwrap_or_else(|| node.clone());
    let short = |name: &str| name.split('.').next().unwrap_or(name).to_owned();
    let mut names = vec![full.clone(), node.clone(), short(&full), short(&node)];
    names.dedup();
    names
}
