//! `config validate`. Values are checked whenever the settings are loaded; this looks for names that mean nothing.

use std::collections::HashSet;

use ferrible_config::{Config, settings};
use ferrible_galaxy::SERVER_OPTIONS;
use ferrible_report::Stream;
use ferrible_value::Error;

use super::inert;
use crate::{App, Exit};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Place {
    Ini,
    Env,
}

pub fn validate(config: &Config, place: Place, with_plugins: bool, app: &App) -> Exit {
    let declared = settings::all().filter(|info| with_plugins || info.plugin.is_none());
    let servers = config.get(&settings::GALAXY_SERVER_LIST);
    let of_servers = servers.iter().flat_map(|server| SERVER_OPTIONS.map(|key| (server, key)));
    let unknown: Vec<Error> = match place {
        Place::Ini => {
            let declared = declared.flat_map(|info| info.ini).copied().chain(inert::KEYS.split(' ')).map(String::from);
            let known: HashSet<_> =
                declared.chain(of_servers.map(|(server, key)| format!("galaxy_server.{server}.{key}"))).collect();
            let written =
                config.file_contents().sections().flat_map(|(section, keys)| keys.map(move |key| (section, key)));
            let check = |(section, key)| {
                let name = format!("{section}.{key}");
                let error = || {
                    Error::new(format_args!("Found unknown key '{key}' in section '{section}'.")).suggest(&name, &known)
                };
                (!known.contains(&name)).then(error)
            };
            written.filter_map(check).collect()
        }
        Place::Env => {
            let declared =
                declared.flat_map(|info| info.env).copied().chain(inert::VARIABLES.split(' ')).map(String::from);
            let of_servers =
                of_servers.map(|(server, key)| format!("ANSIBLE_GALAXY_SERVER_{server}_{key}").to_uppercase());
            let known: HashSet<_> = declared.chain(of_servers).chain(["ANSIBLE_CONFIG".into()]).collect();
            let names = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
            // ansible-test sets variables of its own.
            let names = names.filter(|name| name.starts_with("ANSIBLE_") && !name.starts_with("ANSIBLE_TEST_"));
            let unknown = names.filter(|name| !known.contains(name));
            unknown
                .map(|name| {
                    Error::new(format_args!("Found unknown environment variable '{name}'.")).suggest(&name, &known)
                })
                .collect()
        }
    };
    unknown.iter().for_each(|error| app.screen.error(Stream::Err, error));
    if !unknown.is_empty() {
        return Exit::FAILURE;
    }
    app.screen.print("All configurations seem valid!");
    Exit::SUCCESS
}
