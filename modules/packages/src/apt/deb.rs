//! Installs package files, after what they depend on.

use ferrible_modules_net::http;
use ferrible_sdk::command::Output;
use ferrible_sdk::prelude::*;

use super::Apt;
use super::tool::{Tools, command};
use crate::debian::control::stanzas;
use crate::debian::relation::Relation;
use crate::debian::status::Database;
use crate::debian::version;
use crate::tool;

/// The local files that the `deb` option stands for.
pub fn files(module: &Module, deb: &str) -> Result<Vec<PathBuf>> {
    if !deb.contains("://") {
        return Ok(deb.split(',').map(PathBuf::from).collect());
    }
    let file = module.tmpdir()?.join("download.deb");
    http::download(deb, true, &file)?;
    Ok(vec![file])
}

pub fn install(tools: &Tools, args: &Apt, files: &[PathBuf]) -> Outcome {
    let database = Database::read()?;
    let status = database.status();
    let controls = files.iter().map(|file| {
        let output = command("dpkg-deb")?.args(["--field", "--"]).arg(file).run()?;
        if !output.success() {
            bail!("Unable to install package: {}", output.stderr.trim_end());
        }
        Ok(output.stdout)
    });
    let controls = controls.collect::<Result<Vec<_>>>()?;

    let mut wanted = Vec::new();
    for (file, control) in files.iter().zip(controls.iter().flat_map(|control| stanzas(control).take(1))) {
        let name = format!("{}:{}", control.get("Package"), control.get("Architecture"));
        let installed = status.get(&name).filter(|package| package.is_installed());
        match installed.map(|package| version::compare(package.version(), control.get("Version"))) {
            Some(order) if order.is_eq() => {}
            Some(order) if order.is_gt() && !args.force && !args.allow_downgrade => {
                bail!("A later version is already installed")
            }
            None if args.only_upgrade => {}
            _ => wanted.push((file.as_path(), control)),
        }
    }
    if wanted.is_empty() {
        return Ok(tool::with_output(Report::new(), Output::default()));
    }

    let fields =
        ["Pre-Depends", "Depends"].into_iter().chain((args.install_recommends == Some(true)).then_some("Recommends"));
    let relations = fields.flat_map(|field| wanted.iter().flat_map(move |(_, control)| control.get(field).split(',')));
    let among_files = |alternatives: &str| {
        alternatives.split('|').map(Relation::parse).any(|relation| {
            wanted.iter().any(|(_, control)| relation.accepts(control.get("Package"), control.get("Version")))
        })
    };
    let missing = |relation: &&str| !relation.is_empty() && !status.satisfies(relation) && !among_files(relation);
    let missing: Vec<_> = relations.map(str::trim).filter(missing).collect();

    let mut output = match (!missing.is_empty()).then(|| tools.satisfy(&missing)) {
        Some(Err(error)) if !args.force => return Err(error),
        Some(Ok(output)) => output,
        _ => Output::default(),
    };
    tool::append(&mut output, tools.install_files(&wanted.iter().map(|(file, _)| *file).collect::<Vec<_>>())?);
    Ok(tools.report(output).changed(true))
}
