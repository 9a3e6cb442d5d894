use ferrible_modules_facts::read;
use ferrible_sdk::prelude::*;

use crate::text_file;
use crate::tool::{Presence, tool};

const CHOSEN: &str = "/etc/locale.gen";
const SUPPORTED: [&str; 2] = ["/usr/share/i18n/SUPPORTED", "/usr/local/share/i18n/SUPPORTED"];

/// Generate or remove locales, through `/etc/locale.gen` and `locale-gen`.
///
/// # Examples
/// ```yaml
/// - community.general.locale_gen: {name: [de_CH.UTF-8, en_GB.UTF-8]}
/// ```
///
/// # Returns
/// - `mechanism` (str): Always `glibc`.
#[derive(Args)]
#[args(supports_check_mode)]
struct LocaleGen {
    /// The locales.
    name: Vec<String>,
    /// Whether they should be there.
    #[arg(default = "present")]
    state: Presence,
}

/// The locale and the character set on a line, whether or not it is commented out.
fn entry(line: &str) -> Option<[&str; 2]> {
    line.trim_start_matches('#').split_whitespace().collect::<Vec<_>>().try_into().ok()
}

/// A name as `locale -a` prints it, where `de_CH.UTF-8` is `de_CH.utf8`.
fn normalized(name: &str) -> String {
    name.split_once('.')
        .map_or(name.to_owned(), |(language, rest)| format!("{language}.{}", rest.to_lowercase().replace('-', "")))
}

fn choose(chosen: &str, locales: &[[&str; 2]], wanted: bool) -> String {
    let written = |[name, charset]: [&str; 2]| format!("{}{name} {charset}\n", if wanted { "" } else { "# " });
    let is_ours = |found: &[&str; 2]| locales.iter().any(|locale| locale[0] == found[0]);
    let lines = chosen.lines().map(|line| entry(line).filter(is_ours).map_or_else(|| format!("{line}\n"), written));
    let unlisted =
        locales.iter().filter(|locale| wanted && !chosen.lines().filter_map(entry).any(|found| found[0] == locale[0]));
    lines.chain(unlisted.copied().map(written)).collect()
}

fn converge(module: &Module, args: &LocaleGen) -> Result<bool> {
    let chosen = text_file::read(CHOSEN)?
        .with_context(|| format!("{CHOSEN} is missing. Is the package \"locales\" installed?"))?;
    let generated = tool("locale")?.arg("-a").check()?.stdout;
    let is_generated = |name: &str| generated.lines().any(|line| normalized(line) == normalized(name));
    let supported = SUPPORTED.into_iter().filter_map(read::file).collect::<Vec<_>>().join("\n");
    let find = |name: &str| supported.lines().chain(chosen.lines()).filter_map(entry).find(|found| found[0] == name);
    let unknown: Vec<_> =
        args.name.iter().map(String::as_str).filter(|name| find(name).is_none() && !is_generated(name)).collect();
    if !unknown.is_empty() {
        bail!("The following locales you have entered are not available on your system: {}", unknown.join(", "));
    }
    let wanted = args.state == Presence::Present;
    let changed = args.name.iter().any(|name| is_generated(name) != wanted);
    if changed && !module.check_mode() {
        let locales: Vec<_> = args.name.iter().filter_map(|name| find(name)).collect();
        text_file::write(module, CHOSEN, &choose(&chosen, &locales, wanted))?;
        tool("locale-gen")?.check()?;
    }
    Ok(changed)
}

fn run(module: &Module, args: LocaleGen) -> Outcome {
    let outcome = converge(module, &args).map(|changed| Report::new().changed(changed));
    outcome.with(json!({"name": args.name, "mechanism": "glibc", "ubuntu_mode": false}))
}

pub fn definition() -> Definition {
    Definition::new("locale_gen", run).collection("community.general")
}
