//! Reading and changing systemd's units.

use ferrible_modules_facts::systemd_bus::Bus;
use ferrible_sdk::command::{Command, Output};
use ferrible_sdk::prelude::*;

use crate::tool::tool;

const UNIT_TYPES: [&str; 11] =
    ["service", "socket", "target", "device", "mount", "automount", "swap", "timer", "path", "slice", "scope"];
/// Every answer of `is-enabled` that means the unit has a file, from systemctl(1).
const UNIT_FILE_STATES: [&str; 12] = [
    "enabled",
    "enabled-runtime",
    "linked",
    "linked-runtime",
    "alias",
    "masked",
    "masked-runtime",
    "static",
    "indirect",
    "disabled",
    "generated",
    "transient",
];

#[derive(Choices, Clone, Copy, PartialEq, Default)]
pub enum Scope {
    #[default]
    System,
    User,
    Global,
}

#[derive(Default)]
pub struct Systemctl {
    pub scope: Scope,
    pub no_block: bool,
    pub force: bool,
}

/// What systemd knows of a unit.
#[derive(Default)]
pub struct Unit {
    pub found: bool,
    /// Its properties, as `systemctl show` prints them. Empty when no manager is running.
    pub status: Map,
    /// What `is-enabled` would print, if that is already known.
    pub file_state: Option<String>,
}

impl Unit {
    pub fn property(&self, name: &str) -> Option<&str> {
        self.status.get(name)?.as_str()
    }
}

impl Systemctl {
    fn command(&self) -> Result<Command<'static>> {
        let mut command = tool("systemctl")?.flag("--no-block", self.no_block).flag("--force", self.force);
        if self.scope != Scope::System {
            command = command.arg(format!("--{}", self.scope));
        }
        // sudo leaves this out, and without it a user's own manager can't be found.
        if std::env::var_os("XDG_RUNTIME_DIR").is_none() {
            command = command.env("XDG_RUNTIME_DIR", format!("/run/user/{}", nix::unistd::geteuid()));
        }
        Ok(command)
    }

    pub fn tell_manager(&self, verb: &str) -> Result<Output> {
        self.command()?.arg(verb).run()
    }

    /// `--` keeps a name such as `-.mount` from being read as options.
    pub fn run(&self, verb: &str, unit: &str) -> Result<Output> {
        self.command()?.arg(verb).flag("--", unit.starts_with('-')).arg(unit).run()
    }

    /// Reads a unit's state. With `brief`, its `status` may hold no more than what decisions are made on.
    pub fn inspect(&self, name: &str, brief: bool) -> Result<Unit> {
        let known = if self.scope == Scope::System { ask_bus(name) } else { None };
        let file_state = match known {
            Some(unit) if brief => return Ok(unit),
            known => known.and_then(|unit| unit.file_state),
        };
        let shown = self.run("show", name)?;
        let status = parse_properties(&shown.stdout);
        if shown.success() && !status.is_empty() {
            let mut unit = Unit { found: false, status, file_state };
            unit.found = unit.property("LoadState").is_some_and(|state| state != "not-found");
            if let Some(error) =
                unit.property("LoadError").filter(|_| unit.found && unit.property("LoadState") != Some("masked"))
            {
                bail!("Error loading unit file '{name}': {error}");
            }
            return Ok(unit);
        }
        // There is no manager to ask (a chroot, an image being built, the global scope), or the name is a template's.
        let file_state = self.run("is-enabled", name)?.stdout.trim().to_owned();
        let found = UNIT_FILE_STATES.contains(&file_state.as_str());
        if !found && !shown.success() {
            self.command()?.arg("list-unit-files").check()?;
        }
        Ok(Unit { found, status: Map::new(), file_state: found.then_some(file_state) })
    }

    /// What `is-enabled` prints.
    pub fn file_state(&self, name: &str, unit: &Unit) -> Result<String> {
        match unit.file_state.clone() {
            Some(state) => Ok(state),
            None => {
                let output = self.run("is-enabled", name)?;
                // For an init script, notes may come before the answer, and old versions give only an exit code.
                let printed = output.stdout.lines().last().map(|line| line.trim().to_owned());
                Ok(printed.unwrap_or_else(|| if output.success() { "enabled" } else { "" }.to_owned()))
            }
        }
    }
}

/// The state of an ordinary, loaded unit with a file of its own. All other cases are left to `systemctl`.
fn ask_bus(name: &str) -> Option<Unit> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b":_.-@".contains(&byte));
    if !is_plain || is_offline() {
        return None;
    }
    let has_type = name.rsplit_once('.').is_some_and(|(_, suffix)| UNIT_TYPES.contains(&suffix));
    let name = if has_type { name.to_owned() } else { format!("{name}.service") };
    let mut bus = Bus::connect()?;
    bus.unit_property(&name, "LoadState").filter(|state| state == "loaded")?;
    let status = Map::from_iter([("ActiveState".to_owned(), bus.unit_property(&name, "ActiveState")?.into())]);
    let file_state = bus.unit_file_state(&name).filter(|state| state != "generated");
    Some(Unit { found: true, status, file_state })
}

/// Whether `systemctl` would refuse to talk to the running manager.
pub fn is_offline() -> bool {
    std::env::var_os("SYSTEMD_OFFLINE").is_some_and(|value| value == "1") || ferrible_modules_facts::is_chroot()
}

/// Reads `systemctl show`, where a command's `{ ... }` may run over several lines.
fn parse_properties(text: &str) -> Map {
    let mut properties = Map::new();
    let mut lines = text.lines();
    while let Some(line) = lines.next() {
        let Some((name, value)) = line.split_once('=') else { continue };
        let mut value = value.to_owned();
        while name.starts_with("Exec") && value.trim_start().starts_with('{') && !value.trim_end().ends_with('}') {
            let Some(more) = lines.next() else { break };
            value = format!("{value}\n{more}");
        }
        properties.insert(name.to_owned(), value.trim().into());
    }
    properties
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_commands_span_lines() {
        let properties =
            parse_properties("Description={ odd\nExecStart={ argv[]=sh -c a\nb=c ; pid=0 }\nId=x.service\n");
        let expected =
            json!({"Description": "{ odd", "ExecStart": "{ argv[]=sh -c a\nb=c ; pid=0 }", "Id": "x.service"});
        assert_eq!(Value::Object(properties), expected);
    }
}
