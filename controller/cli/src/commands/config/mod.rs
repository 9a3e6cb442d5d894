//! `ferrible config`, or `ansible-config`.

mod describe;
mod dump;
mod inert;
mod validate;

use std::path::Path;

use clap::ValueEnum;
use ferrible_config::{Config, Info, settings};
use ferrible_pycompat::text;
use ferrible_value::{Error, Result, Value, json, paths, yaml};

use crate::{App, Exit};

const TYPES: [&str; 13] = [
    "all",
    "base",
    "become",
    "cache",
    "callback",
    "cliconf",
    "connection",
    "httpapi",
    "inventory",
    "lookup",
    "netconf",
    "shell",
    "vars",
];

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    verb: Verb,
    /// The configuration file, in place of the one that would be found
    #[arg(short, long, global = true, value_name = "FILE")]
    config: Option<String>,
    /// The base settings, those of one type of plugin, or all
    #[arg(short = 't', long = "type", global = true, default_value = "base", value_parser = TYPES)]
    kind: String,
    /// Only these plugins
    #[arg(global = true, value_name = "PLUGIN")]
    plugins: Vec<String>,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// Describe every setting
    List {
        #[arg(short, long, default_value = "yaml")]
        format: Data,
    },
    /// Show each setting's value, and where it came from
    Dump {
        /// Leave out the settings that have their default
        #[arg(long, alias = "changed-only")]
        only_changed: bool,
        #[arg(short, long, default_value = "display")]
        format: dump::Format,
    },
    /// Show the configuration file
    View,
    /// Write a configuration with every setting at its default
    Init {
        #[arg(short, long, default_value = "ini")]
        format: describe::Template,
        /// Write each setting as a comment
        #[arg(long)]
        disabled: bool,
    },
    /// Look for unknown settings in the configuration file or the environment
    Validate {
        #[arg(short, long, default_value = "ini")]
        format: validate::Place,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum Data {
    Json,
    Yaml,
}

impl Data {
    fn write(self, value: &Value) -> Result<String> {
        match self {
            Data::Json => Ok(json::dump(value, &json::Style::pretty())? + "\n"),
            Data::Yaml => yaml::dump(value, &yaml::Style::block()),
        }
    }
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let chosen = args.config.as_ref().map(|file| load(&paths::resolve(file, None))).transpose()?;
    let config = chosen.as_ref().unwrap_or(&app.config);
    let selected = args.selected();
    let output = match args.verb {
        Verb::List { format } => format.write(&describe::list(&selected, config).into())?,
        Verb::Dump { only_changed, format } => dump::dump(&selected, config, only_changed, format)?,
        Verb::Init { format, disabled } => describe::template(&selected, format, disabled),
        Verb::Validate { format } => return Ok(validate::validate(config, format, args.kind != "base", app)),
        Verb::View => {
            let file = config.file().ok_or_else(|| Error::new("Invalid or no config file was supplied"))?;
            text::from_bytes(&std::fs::read(file).map_err(Error::new)?).into_owned()
        }
    };
    app.screen.write(&text::to_bytes(&output));
    Ok(Exit::SUCCESS)
}

fn load(file: &Path) -> Result<Config> {
    if !file.is_file() {
        let problem = "The provided configuration file is missing or not accessible";
        return Err(Error::options(format_args!("{problem}: {}", file.display())));
    }
    Config::load_file(file)
}

impl Args {
    /// Base settings first, and then by plugin.
    fn selected(&self) -> Vec<&'static Info> {
        let is_named =
            |name| self.plugins.is_empty() || self.plugins.iter().any(|it| it.rsplit('.').next() == Some(name));
        let is_selected = |info: &&Info| match info.plugin {
            None => matches!(&*self.kind, "base" | "all"),
            Some(plugin) => (self.kind == "all" || self.kind == plugin.kind) && is_named(plugin.name),
        };
        let mut selected: Vec<_> = settings::all().filter(is_selected).collect();
        selected.sort_by_key(|info| (info.plugin.map(|plugin| (plugin.kind, plugin.name)), info.option()));
        selected
    }
}
