//! Runs a module on the controller, for its author.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use ferrible_pycompat::text;
use ferrible_value::{Error, Map, Result, Value, json};

use crate::cargo::Cargo;
use crate::files::cannot;
use crate::package::{Role, Source};
use crate::{Forge, NATIVE_TARGET, toolchain};

impl Forge {
    /// A module's spec and documentation, as the SDK describes them.
    pub fn describe(&self, path: &Path) -> Result<serde_json::Value> {
        let stdout = self.output(path, "--describe".as_ref())?;
        let description =
            serde_json::from_slice::<serde_json::Value>(&stdout).ok().filter(|value| value["spec"].is_object());
        description.ok_or_else(|| {
            Error::new(format!("{} has no documentation: it does not use ferrible-sdk.", path.display()))
        })
    }

    /// A module's result. What else it prints reaches the terminal.
    pub fn run(&self, path: &Path, mut arguments: Map) -> Result<Value> {
        arguments.insert("_ansible_module_name", Source::read(path)?.name());
        let arguments = serde_json::to_vec(&arguments).map_err(Error::new)?;
        let file = tempfile::NamedTempFile::new().and_then(|mut file| file.write_all(&arguments).map(|()| file));
        let stdout = self.output(path, file.map_err(cannot("write in", &std::env::temp_dir()))?.path())?;
        let stdout = text::from_bytes(&stdout);
        json::parse(&stdout).map_err(|_| Error::new(format!("The module printed no JSON result, but {stdout:?}.")))
    }

    fn output(&self, path: &Path, argument: &Path) -> Result<Vec<u8>> {
        let program = self.module(path, NATIVE_TARGET)?.path;
        let output = Command::new(&program).arg(argument).stdin(Stdio::null()).stderr(Stdio::inherit()).output();
        Ok(output.map_err(cannot("run", &program))?.stdout)
    }

    /// Runs the unit tests of a module or a file of plugins, and tells whether they passed. Cargo prints their output.
    pub fn test(&self, path: &Path, arguments: &[String]) -> Result<bool> {
        let (source, _turn) = (Source::read(path)?, self.take_turn()?);
        let packages = [source.package(Role::Tested, &self.root)?];
        let cargo = Cargo::new(&self.root, &packages, NATIVE_TARGET)?;
        cargo.forget_folders()?;
        let status = cargo.command("test").arg("--").args(arguments).status();
        Ok(status.map_err(|error| toolchain::cannot_start("cargo", &error))?.success())
    }
}
