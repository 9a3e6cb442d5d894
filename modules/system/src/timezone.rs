use ferrible_modules_facts::read;
use ferrible_sdk::command::find_bin;
use ferrible_sdk::prelude::*;

use crate::text_file;
use crate::tool::tool;

const ZONES: &str = "/usr/share/zoneinfo";
const LOCALTIME: &str = "/etc/localtime";
/// Debian's second record of the zone.
const ZONE_NAME_FILE: &str = "/etc/timezone";

/// Set the host's time zone, and what its hardware clock keeps.
///
/// Programs that are already running, such as cron, may need a restart to notice.
///
/// # Examples
/// ```yaml
/// - community.general.timezone: {name: Europe/Oslo}
/// ```
#[derive(Args)]
#[args(supports_check_mode, required_one_of = [["hwclock", "name"]])]
struct Timezone {
    /// The zone, as in `/usr/share/zoneinfo`.
    name: Option<String>,
    /// Whether the hardware clock keeps UTC or local time.
    #[arg(choices = ["local", "UTC"], aliases = ["rtc"])]
    hwclock: Option<String>,
}

/// The zone in force, by localtime(5). Where that is a copy rather than a link, it is `wanted` or unknown.
fn current_zone(wanted: &str) -> String {
    match (std::fs::read_link(LOCALTIME), std::fs::read(LOCALTIME)) {
        (Ok(target), _) => target.to_string_lossy().split_once("zoneinfo/").map_or("n/a", |(_, zone)| zone).to_owned(),
        (_, Err(_)) => "UTC".to_owned(),
        (_, Ok(rules)) if std::fs::read(Path::new(ZONES).join(wanted)).is_ok_and(|zone| zone == rules) => {
            wanted.to_owned()
        }
        _ => "n/a".to_owned(),
    }
}

fn current_clock() -> &'static str {
    if read::file("/etc/adjtime").is_some_and(|text| text.lines().nth(2) == Some("LOCAL")) { "local" } else { "UTC" }
}

/// Runs a tool, and says so.
fn execute(program: &str, arguments: &[&str]) -> Result<String> {
    let command = tool(program)?.args(arguments);
    command.check().map(|_| format!("executed `{}`", command.line()))
}

fn link_zone(module: &Module, zone: &str) -> Result<String> {
    let staged = format!("{LOCALTIME}.{}", std::process::id());
    std::os::unix::fs::symlink(Path::new(ZONES).join(zone), &staged)
        .with_context(|| format!("Cannot replace {LOCALTIME}"))?;
    std::fs::rename(&staged, LOCALTIME)
        .inspect_err(|_| drop(std::fs::remove_file(&staged)))
        .with_context(|| format!("Cannot replace {LOCALTIME}"))?;
    if read::exists(ZONE_NAME_FILE) {
        text_file::write(module, ZONE_NAME_FILE, &format!("{zone}\n"))?;
    }
    Ok(format!("linked {LOCALTIME} to {zone}"))
}

fn run(module: &Module, args: Timezone) -> Outcome {
    let (mut before, mut after) = (json!({}), json!({}));
    if let Some(zone) = &args.name {
        if zone.starts_with('/') || zone.contains("..") || !Path::new(ZONES).join(zone).is_file() {
            bail!("Error message:\ngiven timezone \"{zone}\" is not available");
        }
        (before["name"], after["name"]) = (json!(current_zone(zone)), json!(zone));
    }
    if let Some(clock) = &args.hwclock {
        (before["hwclock"], after["hwclock"]) = (json!(current_clock()), json!(clock));
    }
    let mut report = Report::new().changed(before != after).diff(Diff::new(&before, &after));
    if before != after && !module.check_mode() {
        let has_timedated = read::exists("/run/systemd/system")
            && find_bin("timedatectl").is_some_and(|_| execute("timedatectl", &[]).is_ok());
        let mut done = Vec::new();
        if let Some(zone) = args.name.filter(|zone| before["name"] != *zone) {
            done.push(if has_timedated {
                execute("timedatectl", &["set-timezone", &zone])
            } else {
                link_zone(module, &zone)
            }?);
        }
        if let Some(local) = args.hwclock.filter(|clock| before["hwclock"] != *clock).map(|clock| clock == "local") {
            done.push(match has_timedated {
                true => execute("timedatectl", &["set-local-rtc", if local { "yes" } else { "no" }])?,
                false => execute("hwclock", &["--systohc", if local { "--localtime" } else { "--utc" }])?,
            });
        }
        report = report.msg(done.join("\n"));
    }
    Ok(report)
}

pub fn definition() -> Definition {
    Definition::new("timezone", run).collection("community.general")
}
