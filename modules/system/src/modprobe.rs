use ferrible_modules_facts::read;
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::glob::glob;
use ferrible_sdk::pycompat::shell;

use crate::text_file;
use crate::tool::{Presence, refuse_option_like, tool};

const LOAD_FOLDER: &str = "/etc/modules-load.d";
const OPTIONS_FOLDER: &str = "/etc/modprobe.d";

#[derive(Choices, Clone, Copy, PartialEq)]
enum Persistence {
    Disabled,
    Absent,
    Present,
}

/// Load or unload a kernel module, now and at boot.
///
/// # Examples
/// ```yaml
/// - community.general.modprobe: {name: br_netfilter, persistent: present}
/// ```
#[derive(Args)]
#[args(supports_check_mode)]
struct Modprobe {
    /// The kernel module.
    name: String,
    /// Whether it should be loaded now.
    #[arg(default = "present")]
    state: Presence,
    /// Its parameters.
    #[arg(default = "")]
    params: String,
    /// Whether it is loaded at boot, with `params`. `disabled` leaves that as it is.
    #[arg(default = "disabled")]
    persistent: Persistence,
}

/// The lines about one kernel module in a folder of configuration files.
struct Mentions<'a> {
    folder: &'a str,
    /// The words that such a line starts with.
    start: Vec<&'a str>,
}

impl Mentions<'_> {
    /// The words after the start, if `line` is such a line.
    fn rest<'l>(&self, line: &'l str) -> Option<Vec<&'l str>> {
        let words: Vec<_> = line.split_whitespace().take_while(|word| !word.starts_with(['#', ';'])).collect();
        words.starts_with(&self.start).then(|| words[self.start.len()..].to_vec())
    }

    fn files(&self) -> Vec<(String, String)> {
        let with_text = |path: String| Some((text_file::read(&path).ok()??, path));
        let files = glob(&format!("{}/*.conf", self.folder)).into_iter().filter_map(with_text);
        files.filter(|(text, _)| text.lines().any(|line| self.rest(line).is_some())).collect()
    }

    /// Makes the lines say `wanted`, each word on a line of its own, or makes comments of them all.
    fn converge(&self, module: &Module, name: &str, wanted: Option<Vec<&str>>) -> Result<bool> {
        let files = self.files();
        let mut current: Vec<_> =
            files.iter().flat_map(|(text, _)| text.lines().filter_map(|line| self.rest(line))).flatten().collect();
        current.sort_unstable();
        current.dedup();
        let mut sorted = wanted.clone();
        sorted.iter_mut().for_each(|words| words.sort_unstable());
        if (!files.is_empty()).then_some(current) == sorted {
            return Ok(false);
        }
        for (text, path) in &files {
            let disabled =
                text.lines().map(|line| format!("{}{line}\n", if self.rest(line).is_some() { "#" } else { "" }));
            text_file::write(module, path, &disabled.collect::<String>())?;
        }
        if let Some(words) = wanted.filter(|_| !module.check_mode()) {
            let (path, start) = (format!("{}/{name}.conf", self.folder), self.start.join(" "));
            let added = if words.is_empty() {
                format!("{start}\n")
            } else {
                words.iter().map(|word| format!("{start} {word}\n")).collect()
            };
            // The file may also hold other things, such as a blacklist.
            let old = text_file::read(&path)?.unwrap_or_default();
            let kept = old
                .lines()
                .filter(|line| self.rest(line.trim_start_matches('#')).is_none())
                .map(|line| format!("{line}\n"));
            std::fs::create_dir_all(self.folder)?;
            text_file::write(module, &path, &(kept.collect::<String>() + &added))?;
        }
        Ok(true)
    }
}

/// The kernel spells every module's name with underscores.
fn is_loaded(name: &str) -> Result<bool> {
    let name = name.replace('-', "_");
    let loaded = std::fs::read_to_string("/proc/modules").context("Cannot read /proc/modules")?;
    let release = nix::sys::utsname::uname()?.release().to_string_lossy().into_owned();
    let built_in =
        || read::file(format!("/lib/modules/{release}/modules.builtin")).unwrap_or_default().replace('-', "_");
    Ok(loaded.lines().any(|line| line.split(' ').next() == Some(&name))
        || built_in().lines().any(|path| path.ends_with(&format!("/{name}.ko"))))
}

fn converge(module: &Module, args: &Modprobe) -> Result<bool> {
    let name = args.name.as_str();
    refuse_option_like("name", name)?;
    if name.is_empty() || name.contains(|letter: char| letter == '/' || letter.is_whitespace()) {
        bail!("'{name}' is not the name of a kernel module.");
    }
    let wanted = args.state == Presence::Present;
    let mut changed = is_loaded(name)? != wanted;
    if changed {
        let parameters = if wanted { shell::split(&args.params)? } else { Vec::new() };
        let output =
            tool("modprobe")?.flag("-n", module.check_mode()).flag("-r", !wanted).arg(name).args(parameters).run()?;
        if !output.success() {
            return Err(output.error(&output.stderr));
        }
        // An `install` line in modprobe.d can turn loading into nothing.
        if wanted && !module.check_mode() && !is_loaded(name)? {
            module.warn(format!("modprobe succeeded, but no kernel module called {name} is loaded"));
            changed = false;
        }
    }
    if args.persistent != Persistence::Disabled {
        let at_boot = args.persistent == Persistence::Present;
        let parameters =
            Some(args.params.split_whitespace().collect::<Vec<_>>()).filter(|words| at_boot && !words.is_empty());
        changed |=
            Mentions { folder: LOAD_FOLDER, start: vec![name] }.converge(module, name, at_boot.then(Vec::new))?;
        changed |=
            Mentions { folder: OPTIONS_FOLDER, start: vec!["options", name] }.converge(module, name, parameters)?;
    }
    Ok(changed)
}

fn run(module: &Module, args: Modprobe) -> Outcome {
    converge(module, &args)
        .map(|changed| Report::new().changed(changed))
        .with(json!({"name": args.name, "params": args.params, "state": args.state}))
}

pub fn definition() -> Definition {
    Definition::new("modprobe", run).collection("community.general")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Args)]
    struct Options {
        folder: String,
        wanted: Option<Vec<String>>,
    }

    fn set_options(module: &Module, args: Options) -> Outcome {
        let wanted = args.wanted.as_ref().map(|words| words.iter().map(String::as_str).collect());
        let mentions = Mentions { folder: &args.folder, start: vec!["options", "dummy"] };
        module.exit_json().changed(mentions.converge(module, "dummy", wanted)?)
    }

    #[test]
    fn options_are_replaced_and_other_lines_kept() {
        let folder = tempfile::tempdir().unwrap();
        let [own, other] = ["dummy.conf", "other.conf"].map(|name| folder.path().join(name));
        std::fs::write(&own, "softdep dummy pre: a\n").unwrap();
        std::fs::write(&other, "options dummy old=1\noptions dummy2 x=1\n").unwrap();
        let changes = |wanted: Value| {
            Definition::new("options", set_options)
                .test(json!({"folder": folder.path(), "wanted": wanted}))
                .run()
                .changed()
        };
        assert!(changes(json!(["b=2", "a=1"])) && !changes(json!(["a=1", "b=2"])));
        assert_eq!(
            std::fs::read_to_string(&own).unwrap(),
            "softdep dummy pre: a\noptions dummy b=2\noptions dummy a=1\n"
        );
        assert_eq!(std::fs::read_to_string(&other).unwrap(), "#options dummy old=1\noptions dummy2 x=1\n");
        assert!(changes(Value::Null) && !changes(Value::Null));
    }
}
