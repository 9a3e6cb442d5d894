//! The system's ssh client.

use std::any::Any;
use std::fs::DirBuilder;
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use ferrible_pycompat::path::expand_user;
use ferrible_value::notice;
use tempfile::TempDir;

use crate::Secret;
use crate::askpass::Askpass;
use crate::ssh::Ssh;
use crate::stream::{Launch, Stream, Transport, spawn};

impl Ssh {
    fn user_arguments(&self) -> impl Iterator<Item = &String> {
        self.first_arguments.iter().chain(&self.last_arguments)
    }

    fn mentions(&self, option: &str) -> bool {
        self.user_arguments().any(|argument| argument.to_lowercase().contains(option))
    }

    /// ssh with every option, but not yet the host.
    pub(crate) fn command(&self) -> io::Result<Command> {
        let mut options = Vec::new();
        if !self.check_host_key {
            options.push("StrictHostKeyChecking=no".to_owned());
        }
        options.extend(self.port.map(|port| format!("Port={port}")));
        options.extend(self.user.iter().map(|user| format!("User=\"{user}\"")));
        options.extend(self.key_file.iter().map(|file| format!("IdentityFile=\"{file}\"")));
        options.extend(self.pkcs11_provider.iter().map(|library| format!("PKCS11Provider=\"{library}\"")));
        if self.password.is_some() && self.pkcs11_provider.is_none() {
            options.push("NumberOfPasswordPrompts=1".into());
        } else {
            options.push("KbdInteractiveAuthentication=no".into());
            options.push("PreferredAuthentications=gssapi-with-mic,gssapi-keyex,hostbased,publickey".into());
            options.push("PasswordAuthentication=no".into());
        }
        options.push(format!("ConnectTimeout={}", self.timeout.0));
        if self.mentions("controlpersist") && !self.mentions("controlpath") {
            let folder = expand_user(&self.control_folder).to_string();
            DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
            let pattern = self.control_path.as_deref().unwrap_or("%(directory)s/%%C");
            options.push(format!("ControlPath=\"{}\"", pattern.replace("%%", "%").replace("%(directory)s", &folder)));
        }
        let mut command = Command::new(&self.executable);
        command.args(&self.first_arguments).args(std::iter::repeat_n("-v", self.verbosity));
        command.args(options.iter().flat_map(|option| ["-o", option])).args(&self.last_arguments);
        Ok(command)
    }

    /// Lets ssh ask for the secrets that it needs.
    fn credentials(&self, command: &mut Command) -> io::Result<Vec<Box<dyn Any + Send>>> {
        let mut held: Vec<Box<dyn Any + Send>> = Vec::new();
        let mut answers = Vec::new();
        let usual = if self.pkcs11_provider.is_some() { "enter pin" } else { "password" };
        let prompt = self.password_prompt.as_deref().unwrap_or(usual);
        answers.extend(self.password.clone().map(|password| (prompt.to_owned(), password)));
        match &self.key {
            Some(key) => {
                let agent = Agent::holding(key, self.passphrase.as_ref())?;
                command.arg("-o").arg(format!("IdentityAgent=\"{}\"", agent.socket().display()));
                held.push(Box::new(agent));
            }
            None => answers.extend(self.passphrase.clone().map(|passphrase| ("passphrase".to_owned(), passphrase))),
        }
        if !answers.is_empty() {
            held.push(Box::new(Askpass::serve(command, answers)?));
        }
        Ok(held)
    }
}

impl Transport for Ssh {
    fn start(&self, launch: &Launch) -> io::Result<Stream> {
        let mut command = self.command()?;
        let credentials = self.credentials(&mut command)?;
        if launch.terminal {
            // A session has heartbeats of its own; a bare command needs ssh's.
            command.args(["-o", "ServerAliveInterval=10", "-o", "ServerAliveCountMax=4"]);
        }
        command.arg(if launch.terminal && self.use_tty { "-tt" } else { "-T" }).arg("--").arg(&self.address);
        notice::verbose(3, format_args!("<{}> SSH: EXEC {command:?}", self.address));
        command.arg(launch.for_login_shell());
        Ok(Stream { credentials, ..spawn(command)? })
    }

    fn is_remote(&self) -> bool {
        true
    }

    fn lost(&self, code: i32) -> bool {
        code == 255 || code < 0
    }

    fn gateway(&self) -> Option<String> {
        let mut arguments = self.user_arguments();
        let is_jump = |text: &str| text.starts_with("-J") || text.to_lowercase().contains("proxy");
        let jump = arguments.find(|text| is_jump(text)).and_then(|text| match text.as_str() {
            "-J" => arguments.next(),
            _ => Some(text),
        });
        Some(jump.cloned().unwrap_or_else(|| format!("{}:{}", self.address, self.port.unwrap_or(22))))
    }

    fn retries(&self) -> u32 {
        self.retries
    }

    fn has_password(&self) -> bool {
        self.password.is_some()
    }

    /// A master connection may come from the arguments or from ssh's own configuration. If there is none, this fails.
    fn reset(&self) {
        if let Ok(mut command) = self.command() {
            command.args(["-O", "stop", "--", &self.address]);
            let _ = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status();
        }
    }
}

/// An ssh-agent with one key, since ssh reads a key from nothing else but a file.
struct Agent {
    folder: TempDir,
    process: Child,
}

impl Agent {
    fn holding(key: &Secret, passphrase: Option<&Secret>) -> io::Result<Agent> {
        let folder = crate::askpass::private_folder()?;
        let mut start = Command::new("ssh-agent");
        // The key expires, should the controller be killed before it can stop the agent.
        start.args(["-D", "-t", "600", "-a"]).arg(folder.path().join("agent"));
        let process = start.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let mut agent = Agent { folder, process };
        // It prints its socket's name once it listens.
        agent.process.stdout.as_mut().map(|output| BufReader::new(output).read_line(&mut String::new())).transpose()?;

        let mut add = Command::new("ssh-add");
        add.arg("-").env("SSH_AUTH_SOCK", agent.socket());
        let answers = passphrase.map(|passphrase| ("passphrase".to_owned(), passphrase.clone()));
        let _askpass = Askpass::serve(&mut add, answers.into_iter().collect())?;
        let mut add = add.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
        add.stdin.take().map(|mut input| writeln!(input, "{}", key.0.trim())).transpose()?;
        let added = add.wait_with_output()?;
        if !added.status.success() {
            let said = String::from_utf8_lossy(&added.stderr);
            return Err(io::Error::other(format!("the private key or its passphrase is wrong. {}", said.trim())));
        }
        Ok(agent)
    }

    fn socket(&self) -> PathBuf {
        self.folder.path().join("agent")
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
