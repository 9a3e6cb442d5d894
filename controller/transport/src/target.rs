//! Where a task runs, and as whom.

use std::sync::LazyLock;

use ferrible_config::{Config, settings};
use ferrible_value::{Error, Result};
use nix::unistd::{User, geteuid};

use crate::enter::Enter;
use crate::escalation::Become;
#[cfg(feature = "ssh2")]
use crate::in_process::InProcess;
use crate::inputs::{CommandLine, Inputs, Keywords, Variables};
use crate::ssh::{Patience, Ssh};
use crate::stream::Transport;

/// The name that a collection's redirects lead to, from a connection's.
pub type Redirects<'a> = &'a dyn Fn(&str) -> Result<String>;

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Target {
    pub login: Login,
    /// Nothing when `become` is off, or names the user who logs in.
    pub escalation: Option<Become>,
    pub async_dir: String,
}

/// All that makes one connection differ from another. Equal logins share a connection.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Login {
    /// The connection's short name, such as "ssh".
    pub connection: &'static str,
    pub address: String,
    pub user: Option<String>,
    /// A POSIX shell on the host.
    pub shell: String,
    /// `remote_tmp`, then the folders to fall back to.
    pub folders: Vec<String>,
    pub keep_payload: bool,
    /// In seconds.
    pub timeout: u64,
    way: Way,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
enum Way {
    Enter(Enter),
    OpenSsh(Box<Ssh>),
    #[cfg(feature = "ssh2")]
    InProcess(Box<InProcess>),
}

/// Hardened hosts mount the usual folders noexec, and often leave one of these alone.
const LAST_RESORTS: [&str; 2] = ["$XDG_RUNTIME_DIR", "/dev/shm"];

pub(crate) static LOCAL_USER: LazyLock<Option<String>> = LazyLock::new(|| Some(User::from_uid(geteuid()).ok()??.name));

impl Target {
    /// For a delegated task, the name and the variables are those of the host that it is delegated to.
    pub fn resolve(
        config: &Config,
        host_name: &str,
        keywords: &Keywords,
        command_line: &CommandLine,
        variables: Variables,
        redirected: Redirects,
    ) -> Result<Target> {
        let inputs = Inputs { config, host_name, keywords, command_line, variables };
        let name = inputs.variable_text("ansible_connection")?;
        let name = name.or_else(|| keywords.connection.clone()).or_else(|| command_line.connection.clone());
        let name = name.unwrap_or_else(|| config.get(&settings::DEFAULT_TRANSPORT));
        let login = Login::resolve(&name, &inputs, redirected)?;
        let needed = |escalation: &Become| {
            login.user.as_ref() != Some(&escalation.user) || config.get(&settings::BECOME_ALLOW_SAME_USER)
        };
        let escalation = Become::resolve(&inputs)?.filter(needed);
        Ok(Target { login, escalation, async_dir: inputs.get(&settings::ASYNC_DIR)? })
    }

    #[must_use]
    pub fn with_connect_timeout(mut self, seconds: u64) -> Target {
        match &mut self.login.way {
            Way::Enter(_) => {}
            Way::OpenSsh(ssh) => ssh.timeout = Patience(seconds),
            #[cfg(feature = "ssh2")]
            Way::InProcess(client) => client.0.timeout = Patience(seconds),
        }
        self
    }

    pub fn is_local(&self) -> bool {
        self.login.connection == "local"
    }
}

impl Login {
    fn resolve(name: &str, inputs: &Inputs, redirected: Redirects) -> Result<Login> {
        let (config, given) = (inputs.config, inputs.command_line);
        let timeout = match short_name(name) {
            "local" => inputs.get(&settings::LOCAL_BECOME_TIMEOUT)?,
            _ => inputs.pick(&settings::SSH_TIMEOUT, given.timeout)?,
        };
        let timeout = timeout.max(0).unsigned_abs();
        let (connection, address, user, way) = match short_name(name) {
            "local" => ("local", "localhost".into(), LOCAL_USER.clone(), Way::Enter(Enter::local(inputs)?)),
            "ssh" | "smart" => {
                let ssh = Ssh::resolve(inputs, timeout)?;
                ("ssh", ssh.address.clone(), ssh.user.clone(), Way::OpenSsh(Box::new(ssh)))
            }
            plugin @ ("ssh2" | "paramiko" | "paramiko_ssh" | "libssh" | "ansible.netcommon.libssh") => {
                let ssh = Ssh::resolve(inputs, timeout)?;
                let plugin = plugin.trim_start_matches("ansible.netcommon.");
                ("ssh2", ssh.address.clone(), ssh.user.clone(), in_process(ssh, inputs, plugin)?)
            }
            "docker" | "community.docker.docker" | "community.general.docker" => {
                let (address, user) = (inputs.address(&settings::DOCKER_HOST)?, inputs.user(&settings::DOCKER_USER)?);
                let way = Way::Enter(Enter::docker(inputs, &address, user.as_deref())?);
                ("docker", address, user, way)
            }
            "podman" | "containers.podman.podman" => {
                let (address, user) = (inputs.address(&settings::PODMAN_HOST)?, inputs.user(&settings::SSH_USER)?);
                let way = Way::Enter(Enter::podman(inputs, &address, user.as_deref())?);
                ("podman", address, user, way)
            }
            "chroot" | "community.general.chroot" => {
                let root = inputs.address(&settings::SSH_HOST)?;
                let way = Way::Enter(Enter::chroot(inputs, &root)?);
                ("chroot", root, LOCAL_USER.clone(), way)
            }
            _ => {
                let target = redirected(name)?;
                if target != name {
                    return Login::resolve(&target, inputs, redirected);
                }
                let error = Error::new(format!("The connection plugin '{name}' is not supported."));
                return Err(error.with_help("The connections are ssh, ssh2, local, docker, podman and chroot."));
            }
        };
        // The login shell only ever sees one simple command, so it makes no difference which of these it is.
        if let Some(kind) = inputs.variable_text("ansible_shell_type")?
            && !matches!(kind.rsplit('.').next(), Some("sh" | "csh" | "fish"))
        {
            return Err(Error::new(format!("The shell type '{kind}' is not supported.")));
        }
        let shell = inputs.variable_text("ansible_shell_executable")?;
        let shell = shell.unwrap_or_else(|| config.get(&settings::DEFAULT_EXECUTABLE));
        let mut folders = vec![inputs.get(&settings::REMOTE_TMP)?];
        folders.extend(inputs.get(&settings::SYSTEM_TMPDIRS)?.into_iter().chain(LAST_RESORTS.map(String::from)));
        folders.retain(|folder| !folder.is_empty());
        let keep_payload = inputs.get(&settings::KEEP_PAYLOAD)?;
        Ok(Login { connection, address, user, shell, folders, keep_payload, timeout, way })
    }

    /// ssh and its options, for a program such as rsync that makes a connection of its own.
    pub fn ssh_command(&self, with_user: bool) -> Result<Vec<String>> {
        let Way::OpenSsh(ssh) = &self.way else {
            return Err(Error::new(format!("This needs an ssh connection, not {}.", self.connection)));
        };
        if ssh.password.is_some() || ssh.key.is_some() {
            return Err(Error::new("This needs a key file or an agent: a password or an inline key is not passed on."));
        }
        let ssh = Ssh { user: ssh.user.clone().filter(|_| with_user), ..Ssh::clone(ssh) };
        let command = ssh.command().map_err(Error::new)?;
        let words = [command.get_program()].into_iter().chain(command.get_args());
        Ok(words.map(|word| word.to_string_lossy().into_owned()).collect())
    }

    pub fn transport(&self) -> &dyn Transport {
        match &self.way {
            Way::Enter(enter) => enter,
            Way::OpenSsh(ssh) => ssh.as_ref(),
            #[cfg(feature = "ssh2")]
            Way::InProcess(client) => client.as_ref(),
        }
    }
}

#[cfg(feature = "ssh2")]
fn in_process(ssh: Ssh, inputs: &Inputs, plugin: &str) -> Result<Way> {
    Ok(Way::InProcess(Box::new(InProcess::new(ssh, inputs, plugin)?)))
}

#[cfg(not(feature = "ssh2"))]
fn in_process(_: Ssh, _: &Inputs, plugin: &str) -> Result<Way> {
    let error = Error::new(format!("This build of ferrible does not have the {plugin} connection."));
    Err(error.with_help("Use the ssh connection, or install ferrible with `--features ssh2`."))
}

pub(crate) fn short_name(plugin: &str) -> &str {
    plugin.strip_prefix("ansible.builtin.").or_else(|| plugin.strip_prefix("ansible.legacy.")).unwrap_or(plugin)
}
