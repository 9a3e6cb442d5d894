use ferrible_sdk::command::find_bin;
use ferrible_sdk::prelude::*;

use crate::debian::status::Database;
use crate::{apk, apt, rpm, tool};

/// List the installed packages, as the fact `packages`.
///
/// # Examples
///
/// ```yaml
/// - package_facts:
/// - debug: {msg: "{{ ansible_facts.packages.bash[0].version }}"}
/// ```
///
/// # Returns
///
/// - `ansible_facts.packages` (dict): For each name, a list of what is installed under it: `name`, `version` and
///   `source`, and what else the manager knows, such as `arch`.
#[derive(Args)]
#[args(supports_check_mode)]
struct PackageFacts {
    /// Whom to ask: `apt`, `rpm` (also as `dnf`, `dnf5`, `yum` or `zypper`), `apk`, `pacman`, or `auto` for each in turn.
    #[arg(default = ["auto"])]
    manager: Vec<String>,
    /// Whether to stop at the first manager that has packages.
    #[arg(default = "first", choices = ["first", "all"])]
    strategy: String,
}

struct Manager {
    names: &'static [&'static str],
    program: &'static str,
    list: fn() -> Result<Vec<Value>>,
}

const MANAGERS: [Manager; 4] = [
    Manager { names: &["apk"], program: "apk", list: from_apk },
    Manager { names: &["apt"], program: "apt-cache", list: from_apt },
    Manager { names: &["pacman"], program: "pacman", list: from_pacman },
    Manager { names: &["rpm", "dnf", "dnf5", "yum", "zypper"], program: "rpm", list: from_rpm },
];

pub fn definition() -> Definition {
    Definition::new("package_facts", run)
}

fn run(module: &Module, args: PackageFacts) -> Outcome {
    let mut order = Vec::new();
    for name in args.manager.iter().map(|name| name.to_lowercase()).filter(|name| name != "auto") {
        let index = MANAGERS.iter().position(|manager| manager.names.contains(&name.as_str()));
        order.push(index.with_context(|| format!("Unsupported package managers requested: {name}"))?);
    }
    let named = order.len();
    if named < args.manager.len() {
        order.extend(0..MANAGERS.len());
    }

    let mut packages = Map::new();
    for (place, &index) in order.iter().enumerate().filter(|&(place, index)| !order[..place].contains(index)) {
        let (manager, source) = (&MANAGERS[index], MANAGERS[index].names[0]);
        if args.strategy == "first" && !packages.is_empty() {
            break;
        }
        if find_bin(manager.program).is_none() {
            if place < named {
                module.warn(format!("Requested package manager {source} was not usable by this module"));
            }
            continue;
        }
        let listed = (manager.list)()
            .inspect_err(|error| module.warn(format!("Failed to retrieve packages with {source}: {error}")));
        for mut package in listed.unwrap_or_default() {
            package["source"] = source.into();
            let name = package["name"].as_str().unwrap_or_default().to_owned();
            packages
                .entry(name)
                .or_insert_with(|| json!([]))
                .as_array_mut()
                .into_iter()
                .for_each(|list| list.push(package.take()));
        }
    }
    if packages.is_empty() {
        bail!("Could not detect a supported package manager from the following list: {}", args.manager.join(", "));
    }
    module.exit_json().fact("packages", packages)
}

fn from_apt() -> Result<Vec<Value>> {
    let database = Database::read()?;
    let installed: Vec<_> = database.status().all().filter(|(_, package)| package.is_unpacked()).collect();
    let origins = apt::origins(&installed.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>())?;
    let described = installed.iter().map(|(name, package)| {
        json!({
            "name": name,
            "version": package.version(),
            "arch": package.field("Architecture"),
            "category": package.field("Section"),
            "origin": origins.get(name).map_or("", String::as_str),
        })
    });
    Ok(described.collect())
}

fn from_rpm() -> Result<Vec<Value>> {
    let described = rpm::installed("/")?.into_iter().map(|package| {
        // ansible-core gives each as text, even when there is none.
        let [epoch, arch] = [&package.epoch, &package.arch].map(|field| if field.is_empty() { "None" } else { field });
        json!({"name": package.name, "version": package.version, "release": package.release, "epoch": epoch, "arch": arch})
    });
    Ok(described.collect())
}

fn from_apk() -> Result<Vec<Value>> {
    let listed = tool::command("apk")?.args(["info", "-v"]).check()?.stdout;
    let described = listed.lines().filter_map(apk::split_version);
    Ok(described
        .map(|[name, version, release]| json!({"name": name, "version": version, "release": release}))
        .collect())
}

fn from_pacman() -> Result<Vec<Value>> {
    let listed = tool::command("pacman")?.arg("-Qi").check()?.stdout;
    let described = listed.split("\n\n").filter_map(|block| {
        let field = |name| block.lines().filter_map(|line| line.split_once(':')).find(|row| row.0.trim_end() == name);
        let field = |name| field(name).map(|row| row.1.trim());
        let provides = field("Provides").filter(|names| *names != "None");
        let provides = provides.map(|names| names.split_whitespace().map(|name| name.split('=').next()).collect::<Vec<_>>());
        Some(json!({"name": field("Name")?, "version": field("Version")?, "arch": field("Architecture"), "provides": provides}))
    });
    Ok(described.collect())
}
