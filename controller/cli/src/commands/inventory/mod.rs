//! `ferrible inventory`, or `ansible-inventory`.

mod shapes;
mod variables;

use std::path::PathBuf;

use ferrible_config::settings;
use ferrible_inventory::Context;
use ferrible_pycompat::text;
use ferrible_value::{Error, Result, Value, json, yaml};

use crate::options::{ExtraVars, InventoryOptions, PlaybookDir, VaultOptions};
use crate::{App, Exit};
use shapes::Listing;
use variables::Variables;

#[derive(clap::Args)]
pub struct Args {
    /// The group that --graph starts from
    #[arg(default_value = "all")]
    group: String,
    /// Show every group and host, with their variables
    #[arg(long)]
    list: bool,
    /// Show one host's variables
    #[arg(long)]
    host: Option<String>,
    /// Show the groups and hosts as a tree
    #[arg(long)]
    graph: bool,
    /// Write YAML, and not JSON
    #[arg(short, long)]
    yaml: bool,
    /// Write TOML, and not JSON
    #[arg(long)]
    toml: bool,
    /// Add the variables to the tree
    #[arg(long)]
    vars: bool,
    /// Leave variables with the groups that define them
    #[arg(long)]
    export: bool,
    /// Write to this file
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    inventory: InventoryOptions,
    #[command(flatten)]
    extra_vars: ExtraVars,
    #[command(flatten)]
    playbook_dir: PlaybookDir,
    #[command(flatten)]
    vault: VaultOptions,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    match [args.list, args.host.is_some(), args.graph].iter().filter(|chosen| **chosen).count() {
        1 => {}
        0 => {
            return Err(Error::options(
                "No action selected, at least one of --host, --graph or --list needs to be specified.",
            ));
        }
        _ => {
            return Err(Error::options(
                "Conflicting options used, only one of --host, --graph or --list can be used at the same time.",
            ));
        }
    }
    let config = &app.config;
    let loader = args.vault.loader(app)?;
    let extra_vars = args.extra_vars.load(config, &loader)?;
    let playbook_dir = args.playbook_dir.given(config);
    let context = Context { config, loader: &loader, extra_vars: &extra_vars, playbook_dir: playbook_dir.as_deref() };
    let mut inventory = args.inventory.load(&context)?;
    inventory.set_limit(args.inventory.limit.as_deref().filter(|_| args.list))?;
    let exports = args.export || config.get(&settings::INVENTORY_EXPORT);
    let variables = Variables::new(inventory, &context, exports, &args.playbook_dir.or_current(config));
    let inventory = variables.inventory();

    let mut document = if let Some(pattern) = &args.host {
        let [host] = inventory.select(pattern)?[..] else {
            return Err(Error::options("You must pass a single valid host to --host parameter"));
        };
        write(&variables.of_host(host)?.into(), &args)?
    } else if args.graph {
        let invalid = || Error::options("Pattern must be valid group name when using --graph");
        shapes::graph(&variables, inventory.group_id(&args.group).ok_or_else(invalid)?, args.vars)?
    } else {
        let listing = Listing::new(&variables)?;
        let shape = if args.yaml {
            Listing::nested
        } else if args.toml {
            Listing::tables
        } else {
            Listing::flat
        };
        write(&shape(listing)?.into(), &args)?
    };
    if let Some(path) = &args.output {
        let written = std::fs::write(path, text::to_bytes(&document));
        written.map_err(|error| {
            Error::new(format_args!("Unable to write to destination file ({}): {error}", path.display()))
        })?;
    } else {
        document += if document.ends_with('\n') { "" } else { "\n" };
        app.screen.write(&text::to_bytes(&document));
    }
    Ok(Exit::SUCCESS)
}

/// Vault values stay encrypted, and unsafe text stays marked, so that the output can serve as an inventory.
fn write(value: &Value, args: &Args) -> Result<String> {
    if args.yaml {
        yaml::dump(value, &yaml::Style { keep_marks: true, ..yaml::Style::block() })
    } else if args.toml {
        ferrible_inventory::to_toml(value)
    } else {
        json::dump(value, &json::Style { keep_vault: true, mark_unsafe: true, ..json::Style::pretty() })
    }
}
