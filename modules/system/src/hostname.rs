use ferrible_modules_facts::{name_facts, read};
use ferrible_sdk::command::find_bin;
use ferrible_sdk::prelude::*;

use crate::text_file;
use crate::tool::{refuse_option_like, tool};

/// Set the host's name, now and for later boots.
///
/// `/etc/hosts` is not changed.
///
/// # Examples
/// ```yaml
/// - hostname: {name: web01}
/// ```
#[derive(Args)]
#[args(supports_check_mode)]
struct Hostname {
    /// The name.
    name: String,
    /// Whose way of storing the name to follow. By default it is detected. Only the ways of Linux are supported.
    #[arg(rename = "use", choices = [
        "alpine", "debian", "freebsd", "generic", "macos", "macosx", "darwin", "openbsd", "openrc", "redhat", "sles", "solaris", "systemd"
    ])]
    strategy: Option<String>,
}

/// Where the name is kept between boots.
enum Store {
    Systemd,
    /// A file that holds only the name.
    File(&'static str),
    /// A file of shell assignments, the variable, and the quote around its value.
    Variable(&'static str, &'static str, &'static str),
}

impl Store {
    fn choose(strategy: Option<&str>) -> Result<Self> {
        Ok(match strategy {
            Some("systemd" | "debian") => Self::Systemd,
            None if read::exists("/run/systemd/system") && find_bin("hostnamectl").is_some() => Self::Systemd,
            None | Some("alpine") => Self::File("/etc/hostname"),
            Some("sles") => Self::File("/etc/HOSTNAME"),
            Some("redhat") => Self::Variable("/etc/sysconfig/network", "HOSTNAME", ""),
            Some("openrc") => Self::Variable("/etc/conf.d/hostname", "hostname", "\""),
            Some(other) => bail!("use={other} is not supported: only Linux hosts are"),
        })
    }

    fn read(&self) -> String {
        let first_name = |path| read::file(path)?.lines().find(|line| !line.starts_with('#')).map(str::to_owned);
        match self {
            Self::Systemd => first_name("/etc/hostname"),
            Self::File(path) => first_name(path),
            Self::Variable(path, variable, _) => read::assignments(path).remove(*variable),
        }
        .unwrap_or_default()
    }

    fn write(&self, module: &Module, name: &str) -> Result<()> {
        match self {
            Self::Systemd => {
                tool("hostnamectl")?.args(["--pretty", "--static", "set-hostname", name]).check().map(drop)
            }
            Self::File(path) => text_file::write(module, path, &format!("{name}\n")),
            Self::Variable(path, variable, quote) => {
                let (old, prefix) = (text_file::read(path)?.unwrap_or_default(), format!("{variable}="));
                let kept: String = old
                    .lines()
                    .filter(|line| !line.trim_start().starts_with(&prefix))
                    .map(|line| format!("{line}\n"))
                    .collect();
                text_file::write(module, path, &format!("{kept}{prefix}{quote}{name}{quote}\n"))
            }
        }
    }
}

fn running_name() -> Result<String> {
    Ok(nix::unistd::gethostname()?.to_string_lossy().into_owned())
}

fn run(module: &Module, args: Hostname) -> Outcome {
    let name = &args.name;
    refuse_option_like("host name", name)?;
    if name.is_empty()
        || name.len() > 64
        || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte))
    {
        bail!("'{name}' is not a host name, which is 1 to 64 letters, digits, dots, hyphens and underscores.");
    }
    let store = Store::choose(args.strategy.as_deref())?;
    let (running, stored) = (running_name()?, store.read());
    let mut report = Report::new().set("name", name);
    if let Some(before) = [&running, &stored].into_iter().find(|current| *current != name) {
        report = report.changed(true).diff(Diff::new(format!("hostname = {before}\n"), format!("hostname = {name}\n")));
        if !module.check_mode() {
            if stored != *name {
                store.write(module, name)?;
            }
            if running_name()? != *name {
                nix::unistd::sethostname(name).context("Cannot set the running host name")?;
            }
        }
    }
    let names = name_facts(name);
    Ok(report
        .fact("ansible_hostname", &names["hostname"])
        .fact("ansible_nodename", name)
        .fact("ansible_fqdn", &names["fqdn"])
        .fact("ansible_domain", &names["domain"]))
}

pub fn definition() -> Definition {
    Definition::new("hostname", run)
}
