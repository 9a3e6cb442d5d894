//! The module reference under docs/modules, from what `ferrible doc` knows.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use ferrible_docs::{Page, markdown};
use serde_json::Value;

/// Write docs/settings.md, docs/performance.svg, and the module reference under docs/modules
#[derive(clap::Args)]
pub struct Docs {
    /// The ferrible to ask
    #[arg(long, default_value = "target/debug/ferrible")]
    bin: PathBuf,
    /// Change nothing, and fail if a page is out of date
    #[arg(long)]
    check: bool,
}

impl Docs {
    pub fn run(self) -> Result<ExitCode> {
        let binary = self.bin.canonicalize().context("no ferrible to ask: run `cargo build -p ferrible`")?;
        let names =
            ask(&binary, ["--list_files"])?.into_iter().filter(|(_, file)| file == "built in").map(|(name, _)| name);
        let pages = ask(&binary, names)?.into_iter().map(|(name, content)| Page { name, content });
        let is_alias = |page: &Page| {
            page.content["doc"]["aliases"].as_array().is_some_and(|all| all.contains(&page.content["doc"]["module"]))
        };
        let pages: Vec<_> = pages.filter(|page| !is_alias(page)).collect();

        let mut wanted: BTreeMap<_, _> =
            pages.iter().map(|page| (markdown::file_name(page), markdown::page(page))).collect();
        wanted.insert("README.md".into(), markdown::index(&pages));
        let docs = ferrible_tests::checkout().join("docs");
        let folder = docs.join("modules");
        let chart = crate::chart::draw(&fs::read_to_string(docs.join("performance.md"))?)?;
        let single = [("settings.md", crate::settings::page()), ("performance.svg", chart)];
        if self.check {
            for (name, text) in single {
                let is_current = fs::read_to_string(docs.join(name)).is_ok_and(|old| old == text);
                ensure!(is_current, "docs/{name} is out of date: run `cargo xtask docs`");
            }
            let is_current =
                |(name, text): (&String, &String)| fs::read_to_string(folder.join(name)).is_ok_and(|old| old == *text);
            let all_current = wanted.iter().all(is_current) && fs::read_dir(&folder)?.count() == wanted.len();
            ensure!(all_current, "docs/modules is out of date: run `cargo xtask docs`");
        } else {
            single.iter().try_for_each(|(name, text)| fs::write(docs.join(name), text))?;
            let _ = fs::remove_dir_all(&folder);
            fs::create_dir_all(&folder)?;
            wanted.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// With none of the user's own settings, modules or collections in sight.
fn ask(
    binary: &Path,
    arguments: impl IntoIterator<Item = impl AsRef<std::ffi::OsStr>>,
) -> Result<BTreeMap<String, Value>> {
    let nowhere = tempfile::tempdir()?;
    let mut doc = Command::new(binary);
    doc.args(["doc", "--json"]).args(arguments).current_dir(&nowhere).env_clear().env("HOME", nowhere.path());
    let output = doc.env("ANSIBLE_COLLECTIONS_SCAN_SYS_PATH", "false").output()?;
    ensure!(output.status.success(), "ferrible doc failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(serde_json::from_slice(&output.stdout)?)
}
