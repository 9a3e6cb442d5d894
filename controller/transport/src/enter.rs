//! Connections that start a shell from the controller: on it, or through a program that enters a container or a chroot.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use ferrible_config::settings;
use ferrible_value::{Error, Result};

use crate::inputs::Inputs;
use crate::stream::{Launch, Stream, Transport, spawn};

#[derive(Clone, Default, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Enter {
    /// What comes before the shell.
    prefix: Vec<String>,
    folder: Option<PathBuf>,
}

impl Enter {
    /// Local commands start in the playbook's folder.
    pub fn local(inputs: &Inputs) -> Result<Enter> {
        Ok(Enter { prefix: Vec::new(), folder: inputs.variable_text("playbook_dir")?.map(PathBuf::from) })
    }

    pub fn docker(inputs: &Inputs, container: &str, user: Option<&str>) -> Result<Enter> {
        if inputs.variable("ansible_docker_extra_env")?.is_some_and(|value| value.is_truthy()) {
            return Err(Error::new("ansible_docker_extra_env is not supported.").with_help("Use `environment`."));
        }
        let mut options = Vec::new();
        options.extend(inputs.text(&settings::DOCKER_WORKING_DIR, None)?.map(|folder| format!("--workdir={folder}")));
        options.extend(inputs.get(&settings::DOCKER_PRIVILEGED)?.then(|| "--privileged".to_owned()));
        let global = inputs.words(&settings::DOCKER_EXTRA_ARGS, None)?;
        Ok(Enter::container("docker".into(), global, options, container, user))
    }

    pub fn podman(inputs: &Inputs, container: &str, user: Option<&str>) -> Result<Enter> {
        let global = inputs.words(&settings::PODMAN_EXTRA_ARGS, None)?;
        Ok(Enter::container(inputs.get(&settings::PODMAN_EXECUTABLE)?, global, Vec::new(), container, user))
    }

    fn container(program: String, global: Vec<String>, options: Vec<String>, name: &str, user: Option<&str>) -> Enter {
        let mut prefix = [vec![program], global, vec!["exec".into(), "-i".into()], options].concat();
        prefix.extend(user.map(|user| format!("--user={user}")));
        prefix.push(name.to_owned());
        Enter { prefix, folder: None }
    }

    pub fn chroot(inputs: &Inputs, root: &str) -> Result<Enter> {
        if !Path::new(root).is_dir() {
            return Err(Error::new(format!("{root} is not a directory")));
        }
        Ok(Enter { prefix: vec![inputs.get(&settings::CHROOT_EXECUTABLE)?, root.to_owned()], folder: None })
    }
}

impl Transport for Enter {
    fn start(&self, launch: &Launch) -> io::Result<Stream> {
        let mut words: Vec<&str> = self.prefix.iter().map(String::as_str).collect();
        words.extend([launch.shell.unwrap_or("/bin/sh"), "-c", launch.script]);
        let mut command = Command::new(words[0]);
        // In a group of its own, Ctrl-C does not kill the session before it has stopped its commands and cleaned up.
        command.args(&words[1..]).process_group(0);
        if let Some(folder) = self.folder.as_ref().filter(|folder| folder.is_dir()) {
            command.current_dir(folder);
        }
        spawn(command)
    }
}
