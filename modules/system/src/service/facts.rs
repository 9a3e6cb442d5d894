use std::collections::BTreeMap;

use ferrible_modules_facts::read;
use ferrible_modules_facts::systemd_bus::Bus;
use ferrible_sdk::command::find_bin;
use ferrible_sdk::prelude::*;

use super::init_script::{InitScript, is_openrc};
use crate::tool::tool;

/// A unit in one of these states is reported as that, rather than by the state of its file.
const TROUBLES: [&str; 3] = ["not-found", "masked", "failed"];

/// List the host's services and their states, as the fact `services`.
///
/// # Returns
/// - `ansible_facts` (dict): `services` maps each name to its `name`, `source` (the init system), `state` and `status`.
#[derive(Args)]
#[args(supports_check_mode)]
struct ServiceFacts {}

type Services = BTreeMap<String, Value>;

fn add(services: &mut Services, source: &str, name: &str, state: &str, status: Option<&str>) {
    let mut service = json!({"name": name, "state": state, "source": source});
    if let Some(status) = status {
        service["status"] = json!(status);
    }
    services.insert(name.to_owned(), service);
}

fn running_or_stopped(running: bool) -> &'static str {
    if running { "running" } else { "stopped" }
}

fn rows(text: &str) -> impl Iterator<Item = Vec<&str>> {
    text.lines().map(|line| line.split_whitespace().collect())
}

fn from_systemd(services: &mut Services) -> Result<()> {
    let list = |verb| {
        tool("systemctl")?
            .args([verb, "--no-pager", "--no-legend", "--plain", "--type", "service", "--all"])
            .c_locale()
            .check()
    };
    for row in rows(&list("list-units")?.stdout) {
        let [name, load, active, detail, ..] = row[..] else { continue };
        let status = [load, active].into_iter().find(|state| TROUBLES.contains(state)).unwrap_or(active);
        add(services, "systemd", name, running_or_stopped(detail == "running"), Some(status));
    }
    let mut bus = Bus::connect();
    for row in rows(&list("list-unit-files")?.stdout) {
        let [name, status, ..] = row[..] else { continue };
        match services.get_mut(name) {
            Some(service) if TROUBLES.iter().any(|trouble| service["status"] == *trouble) => {}
            Some(service) => service["status"] = json!(status),
            None => {
                let state = match &mut bus {
                    Some(bus) => bus.unit_property(name, "ActiveState"),
                    None => read::output("systemctl", &["show", "--value", "--property=ActiveState", "--", name]),
                };
                add(services, "systemd", name, state.as_deref().map_or("unknown", str::trim), Some(status));
            }
        }
    }
    Ok(())
}

fn from_openrc(services: &mut Services) -> Result<()> {
    let levels = read::folder("/etc/runlevels");
    for row in rows(&tool("rc-status")?.args(["--servicelist", "--nocolor"]).c_locale().run()?.stdout) {
        let [name, "[", state, ..] = row[..] else { continue };
        add(services, "openrc", name, state, None);
        let own = levels.iter().filter(|level| read::exists(format!("/etc/runlevels/{level}/{name}")));
        services.entry(name.to_owned()).or_default()["runlevels"] = own.map(String::as_str).collect();
    }
    Ok(())
}

fn from_init_scripts(services: &mut Services) -> Result<()> {
    if find_bin("chkconfig").is_some() {
        for row in rows(&tool("chkconfig")?.arg("--list").c_locale().run()?.stdout).filter(|row| row.len() == 8) {
            let Some(script) = InitScript::find(row[0]) else { continue };
            let state = running_or_stopped(script.is_running(None, "").unwrap_or(false));
            add(services, "sysv", row[0], state, Some(if row.contains(&"3:on") { "enabled" } else { "disabled" }));
        }
    } else if find_bin("service").is_some() {
        for row in rows(&tool("service")?.arg("--status-all").c_locale().run()?.stdout) {
            if let ["[", mark @ ("+" | "-"), "]", name] = row[..] {
                add(services, "sysv", name, running_or_stopped(mark == "+"), None);
            }
        }
    }
    Ok(())
}

fn run(module: &Module, _: ServiceFacts) -> Outcome {
    let mut services = Services::new();
    if is_openrc() { from_openrc(&mut services) } else { from_init_scripts(&mut services) }?;
    if read::exists("/run/systemd/system") {
        from_systemd(&mut services)?;
    }
    if services.is_empty() {
        return module
            .exit_json()
            .skipped()
            .msg("Failed to find any services. This can be due to privileges or some other configuration issue.");
    }
    module.exit_json().fact("services", services)
}

pub fn definition() -> Definition {
    Definition::new("service_facts", run)
}
