use ferrible_sdk::prelude::*;

use crate::debian::status::Database;
use crate::tool;

/// Hold a Debian package at its version, release it, or mark it for removal.
///
/// This sets dpkg's selection only. It installs and removes nothing.
///
/// # Examples
///
/// ```yaml
/// - dpkg_selections: {name: postgresql-15, selection: hold}
/// ```
///
/// # Returns
///
/// - `before` (str): The former selection.
/// - `after` (str): The new one.
#[derive(Args)]
#[args(supports_check_mode)]
struct DpkgSelections {
    /// A package that dpkg knows.
    name: String,
    /// What should become of it.
    #[arg(choices = ["install", "hold", "deinstall", "purge"])]
    selection: String,
}

pub fn definition() -> Definition {
    Definition::new("dpkg_selections", run)
}

fn run(module: &Module, DpkgSelections { name, selection }: DpkgSelections) -> Outcome {
    let database = Database::read()?;
    let Some(before) = database.status().get(&name).map(|package| package.selection()) else {
        bail!("Failed to find package '{name}' to perform selection '{selection}'.");
    };
    let changed = before != selection;
    if changed && !module.check_mode() {
        tool::command("dpkg")?.arg("--set-selections").stdin(format!("{name} {selection}\n")).check()?;
    }
    let report = Report::new().changed(changed).set("before", before).set("after", &selection);
    Ok(if changed && module.diff_mode() {
        report.diff(Diff::new(format!("{before}\n"), selection + "\n"))
    } else {
        report
    })
}
