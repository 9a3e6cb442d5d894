//! The process that runs Rust filters and tests. The SDK's `plugin` module is its other end.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use ferrible_value::{Error, Map, Result, Value, json};
use toml::toml;

use crate::Program;
use crate::files::{self, cannot};
use crate::package::{self, Package, Role, Source};

/// The helper's own package, and then one library for each source, so that each keeps its own dependencies.
pub(crate) fn packages(sources: &[Source], root: &Path) -> Result<Vec<Package>> {
    let mut packages = sources.iter().map(|source| source.package(Role::Plugins, root)).collect::<Result<Vec<_>>>()?;
    let identity = files::hash(sources.iter().map(|source| source.path.as_os_str().as_encoded_bytes()));
    let name = format!("plugins_{}", &identity[..8]);
    let (folder, binary) = (root.join("packages").join(&name), name.clone());

    let (mut manifest, mut tables) = (package::defaults(&name), String::new());
    package::merge(&mut manifest, toml!(bin = [{ name = binary, path = "main.rs" }]));
    for (number, library) in packages.iter().enumerate() {
        let (alias, real_name, path) =
            (format!("source{number}"), &library.name[..], &*library.folder.to_string_lossy());
        tables += &format!("    ferrible_sdk::exports!({alias}, {:?}),\n", library.library);
        let dependency = toml::Table::from_iter([(alias, toml!(package = real_name path = path).into())]);
        package::merge(&mut manifest, toml!(dependencies = dependency));
    }
    package::write_manifest(&folder, &manifest)?;
    let main = format!("fn main() -> std::io::Result<()> {{\n  ferrible_sdk::plugin::serve(&[\n{tables}  ])\n}}\n");
    files::write(&folder.join("main.rs"), main)?;
    packages.insert(0, Package { name, folder, library: PathBuf::new(), mirror: None });
    Ok(packages)
}

pub(crate) struct Helper {
    child: Child,
    answers: BufReader<ChildStdout>,
    /// Each function's source and name, by its number.
    functions: Vec<(PathBuf, String)>,
    pub sources: Vec<PathBuf>,
}

impl Helper {
    pub fn start(program: &Program, sources: Vec<PathBuf>) -> Result<Self> {
        let child = Command::new(&program.path).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = child.map_err(cannot("run", &program.path))?;
        let answers =
            BufReader::new(child.stdout.take().ok_or_else(|| Error::new("The filter helper has no output."))?);
        let mut helper = Self { child, answers, functions: Vec::new(), sources };
        let names: Vec<Vec<String>> = serde_json::from_str(&helper.read_line()?).map_err(Error::new)?;
        for (source, names) in helper.sources.iter().zip(names) {
            helper.functions.extend(names.into_iter().map(|name| (source.clone(), name)));
        }
        Ok(helper)
    }

    /// The outer error means that the helper is gone; the inner one is this call's alone.
    pub fn call(&mut self, source: &Path, name: &str, arguments: &[Value], keywords: &Map) -> Result<Result<Value>> {
        let Some(number) = self.functions.iter().position(|(path, known)| path == source && known == name) else {
            return Ok(Err(Error::template(format!("{} has no public function {name}.", source.display()))));
        };
        let request = match serde_json::to_string(&(number, arguments, keywords)) {
            Ok(request) => request + "\n",
            Err(error) => return Ok(Err(Error::template(error))),
        };
        // A helper that has ended shows when its answer is read.
        let _ = self.child.stdin.as_mut().map(|requests| requests.write_all(request.as_bytes()));
        let line = self.read_line()?;
        Ok(json::parse(&line).and_then(|answer| match answer.get("error") {
            Some(message) => Err(Error::template(message)),
            None => Ok(answer.get("ok").cloned().unwrap_or_default()),
        }))
    }

    fn read_line(&mut self) -> Result<String> {
        let mut line = String::new();
        if self.answers.read_line(&mut line).is_ok() && line.ends_with('\n') {
            return Ok(line);
        }
        let ending = self.child.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
        Err(Error::template(format!("The process that runs Rust filters and tests ended ({ending}).")))
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        // This closes the helper's input first, at which it exits.
        let _ = self.child.wait();
    }
}
