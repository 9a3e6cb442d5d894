//! `connection: ssh2`: SSH inside the controller, on libssh2. It costs a thread where OpenSSH costs a process, and it
//! reads no ~/.ssh/config.

mod known_hosts;
mod login;
mod pump;

use std::io::{self, Write};
use std::net::{Shutdown, TcpStream};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, OnceLock};

use ferrible_value::{Error, Result};

use crate::inputs::Inputs;
use crate::ssh::Ssh;
use crate::stream::{Launch, Process, Stream, Transport};

/// As ssh's own exit code.
const LOST: i32 = 255;

/// The variables of the paramiko and libssh plugins, by the end of their names.
const PLUGIN_VARIABLES: [&str; 9] = [
    "host",
    "port",
    "user",
    "pass",
    "password",
    "private_key_file",
    "proxy_command",
    "host_key_checking",
    "config_file",
];

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub(crate) struct InProcess(pub Ssh);

impl InProcess {
    pub fn new(ssh: Ssh, inputs: &Inputs, plugin: &str) -> Result<InProcess> {
        let refuse = |what: &str| {
            let error = Error::new(format!("The {plugin} connection cannot honour {what}."));
            Err(error.with_help("The ssh connection can."))
        };
        // These only tune the speed of OpenSSH's connections.
        let matters = |argument: &&String| {
            let argument = argument.to_lowercase();
            !["", "-c"].contains(&argument.trim_start_matches("-o"))
                && !argument.trim_start_matches("-o").starts_with("control")
        };
        if let Some(argument) = ssh.first_arguments.iter().chain(&ssh.last_arguments).find(matters) {
            return refuse(&format!("{argument:?}, from ssh_args, ssh_common_args or ssh_extra_args"));
        }
        if ssh.pkcs11_provider.is_some() {
            return refuse("pkcs11_provider");
        }
        if ssh.executable != "ssh" {
            return refuse("ssh_executable");
        }
        for ending in PLUGIN_VARIABLES {
            let name = format!("ansible_{}_{ending}", plugin.trim_end_matches("_ssh"));
            if inputs.variable(&name)?.is_some() {
                let error = Error::new(format!("The {plugin} connection cannot honour {name}."));
                return Err(error.with_help("Use ansible_host, ansible_user and the like."));
            }
        }
        Ok(InProcess(ssh))
    }
}

#[derive(Default)]
struct Shared {
    tcp: OnceLock<Arc<TcpStream>>,
    code: OnceLock<i32>,
}

struct Handle(Arc<Shared>);

impl Process for Handle {
    fn code(&mut self) -> Option<i32> {
        self.0.code.get().copied()
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        let _ = self.0.tcp.get().map(|tcp| tcp.shutdown(Shutdown::Both));
    }
}

impl Transport for InProcess {
    fn start(&self, launch: &Launch) -> io::Result<Stream> {
        let (socket, theirs) = UnixStream::pair()?;
        let (errors, mut their_errors) = io::pipe()?;
        let (ssh, command, terminal) = (self.0.clone(), launch.for_login_shell(), launch.terminal && self.0.use_tty);
        let shared = Arc::new(Shared::default());
        let process = Box::new(Handle(Arc::clone(&shared)));
        std::thread::Builder::new().name("ssh2".into()).stack_size(512 << 10).spawn(move || {
            let mut run = || {
                let tcp = Arc::new(login::dial(&ssh)?);
                let session = login::log_in(&ssh, shared.tcp.get_or_init(|| Arc::clone(&tcp)))?;
                let mut channel = session.channel_session()?;
                if terminal {
                    channel.request_pty("xterm", None, None)?;
                }
                channel.exec(&command)?;
                pump::run(&session, channel, &tcp, &theirs, &mut their_errors)
            };
            let code = run().unwrap_or_else(|error: io::Error| {
                let _ = writeln!(their_errors, "{}: {error}", ssh.address);
                LOST
            });
            let _ = shared.code.set(code);
        })?;
        Ok(Stream { socket, errors: OwnedFd::from(errors).into(), process, credentials: Vec::new() })
    }

    fn is_remote(&self) -> bool {
        true
    }

    fn lost(&self, code: i32) -> bool {
        code == LOST
    }

    fn gateway(&self) -> Option<String> {
        self.0.gateway()
    }

    fn retries(&self) -> u32 {
        self.0.retries
    }

    fn has_password(&self) -> bool {
        self.0.password.is_some()
    }
}
