use std::collections::HashSet;

use ferrible_modules_facts::read;
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::boolean;

use crate::text_file;
use crate::tool::{Presence, refuse_option_like, tool};

/// Set a kernel parameter in a sysctl file, and in the running kernel.
///
/// # Examples
/// ```yaml
/// - ansible.posix.sysctl: {name: vm.swappiness, value: "5", sysctl_file: /etc/sysctl.d/60-swap.conf}
/// ```
#[derive(Args)]
#[args(supports_check_mode, required_if = [("state", "present", ["value"])])]
struct Sysctl {
    /// The parameter's dotted name.
    #[arg(aliases = ["key"])]
    name: String,
    /// Its value. Words for true and false become 1 and 0.
    #[arg(aliases = ["val"])]
    value: Option<String>,
    /// Whether the file should have it.
    #[arg(default = "present")]
    state: Presence,
    /// Don't fail on parameters that the kernel doesn't know.
    #[arg(default = false)]
    ignoreerrors: bool,
    /// After a change, load the whole file into the kernel.
    #[arg(default = true)]
    reload: bool,
    /// The file.
    #[arg(default = "/etc/sysctl.conf")]
    sysctl_file: PathBuf,
    /// Also set the running value, if it differs.
    #[arg(default = false)]
    sysctl_set: bool,
}

fn setting(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split_once('=').filter(|_| !line.trim_start().starts_with(['#', ';']))?;
    Some((name.trim(), value.trim()))
}

/// The file with each parameter once and without spaces, as Ansible leaves it, and `name` set or removed.
fn rewrite(text: &str, name: &str, value: Option<&str>) -> String {
    let (mut seen, mut lines) = (HashSet::new(), Vec::new());
    for line in text.lines() {
        match setting(line) {
            None => lines.push(format!("{}\n", line.trim())),
            Some((key, _)) if !seen.insert(key) => {}
            Some((key, _)) if key == name => lines.extend(value.map(|value| format!("{key}={value}\n"))),
            // The last line for a parameter is the one in force.
            Some((key, _)) => lines.extend(value_in(text, key).map(|value| format!("{key}={value}\n"))),
        }
    }
    lines.extend(value.filter(|_| !seen.contains(name)).map(|value| format!("{name}={value}\n")));
    lines.concat()
}

fn value_in<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    text.lines().filter_map(setting).rfind(|(key, _)| *key == name).map(|(_, value)| value)
}

/// A parameter's file. If its first separator is a dot, dots and slashes swap their meanings: see sysctl.d(5).
fn kernel_path(name: &str) -> String {
    let dotted = name.chars().find(|letter| "./".contains(*letter)) == Some('.');
    let swap = |letter| match letter {
        '.' if dotted => '/',
        '/' if dotted => '.',
        other => other,
    };
    format!("/proc/sys/{}", name.chars().map(swap).collect::<String>())
}

impl Sysctl {
    /// Some versions of `sysctl` exit with 0 after a value was refused.
    fn call(&self, arguments: [&str; 2], failure: &str) -> Result<()> {
        let output = tool("sysctl")?.flag("-e", self.ignoreerrors).args(arguments).c_locale().run()?;
        let refused = output
            .stderr
            .lines()
            .any(|line| line.ends_with("Invalid argument") || line.ends_with("Read-only file system"));
        if refused || !output.success() {
            bail!("{failure}: {}{}", output.stdout, output.stderr);
        }
        Ok(())
    }
}

fn run(module: &Module, args: Sysctl) -> Outcome {
    let name = args.name.trim();
    let given = args.value.as_deref().unwrap_or_default().trim();
    let wanted = (args.state == Presence::Present)
        .then(|| boolean::parse(given).map_or(given, |truth| if truth { "1" } else { "0" }));
    refuse_option_like("name", name)?;
    if name.is_empty() || wanted == Some("") {
        bail!("{} cannot be blank", if name.is_empty() { "name" } else { "value" });
    }
    if name.contains(['\n', '=']) || given.contains('\n') {
        bail!("The name and the value must fit on one line of the file.");
    }
    let before = text_file::read(&args.sysctl_file)?.unwrap_or_default();
    let file_differs = value_in(&before, name) != wanted;
    let kernel_differs = wanted.is_some_and(|wanted| {
        let running = std::fs::read_to_string(kernel_path(name));
        running.map_or(!args.ignoreerrors || read::exists(kernel_path(name)), |running| {
            !running.split_whitespace().eq(wanted.split_whitespace())
        })
    });
    let changed = file_differs || (kernel_differs && (args.reload || args.sysctl_set));
    if changed && !module.check_mode() {
        if let Some(value) = wanted.filter(|_| kernel_differs && args.sysctl_set) {
            args.call(["-w", &format!("{name}={value}")], &format!("setting {name} failed"))?;
        }
        if file_differs {
            text_file::write(module, &args.sysctl_file, &rewrite(&before, name, wanted))?;
        }
        if args.reload {
            args.call(["-p", &args.sysctl_file.to_string_lossy()], "Failed to reload sysctl")?;
        }
    }
    module.exit_json().changed(changed)
}

pub fn definition() -> Definition {
    Definition::new("sysctl", run).collection("ansible.posix")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_value_in_force_survives_tidying() {
        assert_eq!(rewrite("# a = 0\na = 1\nb=1\na = 2\n", "b", Some("3")), "# a = 0\na=2\nb=3\n");
    }

    #[test]
    fn a_slash_stands_for_a_dot() {
        assert_eq!(kernel_path("net.ipv4.conf.eth0/5.rp_filter"), "/proc/sys/net/ipv4/conf/eth0.5/rp_filter");
    }
}
