//! `vault encrypt_string`.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use ferrible_events::Console;
use ferrible_pycompat::text;
use ferrible_report::Stream;
use ferrible_value::{Error, Result};

use super::files::{self, Access, STANDARD_STREAM};
use super::{Encryption, seal, tell};
use crate::App;

#[derive(clap::Args)]
pub struct Args {
    /// Without any, or with -, standard input is read
    #[arg(value_name = "STRING")]
    strings: Vec<OsString>,
    /// The variable's name; may be repeated, once for each string
    #[arg(short, long = "name", value_name = "NAME")]
    names: Vec<String>,
    /// The variable's name, for standard input
    #[arg(long, value_name = "NAME")]
    stdin_name: Option<String>,
    /// Ask for the string
    #[arg(short, long, conflicts_with = "stdin_name")]
    prompt: bool,
    /// Show the string as it is typed
    #[arg(long)]
    show_input: bool,
    /// Write here; - is standard output
    #[arg(long, value_name = "FILE", default_value = STANDARD_STREAM)]
    output: PathBuf,
    #[command(flatten)]
    keys: Encryption,
}

pub fn run(args: &Args, app: &App) -> Result<()> {
    let secret = args.keys.secret(args.keys.vault.sources(&app.config), app)?;
    let given: Vec<_> = args.strings.iter().filter(|string| *string != STANDARD_STREAM).collect();
    let mut names = args.names.iter().cloned();
    let mut strings = Vec::new();
    if args.prompt {
        let ask = |prompt, echo| Ok::<_, Error>(app.screen.ask(prompt, echo, None)?.unwrap_or_default());
        let name = names.next().map_or_else(|| ask("Variable name (enter for no name): ", true), Ok)?;
        let prompt = if args.show_input { "String to encrypt:" } else { "String to encrypt (hidden):" };
        strings.push((Some(name), text::to_bytes(&ask(prompt, args.show_input)?).into_owned()));
    } else if given.is_empty() || given.len() < args.strings.len() || args.stdin_name.is_some() {
        if std::io::stdin().is_terminal() {
            app.screen.show(
                Stream::Err,
                "Reading the string from stdin. End it with Ctrl-D twice, without Enter.",
                None,
            );
        }
        let name = args.stdin_name.clone().or_else(|| given.is_empty().then(|| names.next()).flatten());
        strings.push((name, files::read(Path::new(STANDARD_STREAM))?));
    }
    strings.extend(given.iter().map(|string| (names.next(), string.as_encoded_bytes().to_vec())));

    let mut yaml = String::new();
    for (name, plain) in strings {
        if plain.is_empty() {
            return Err(Error::options("The string to encrypt is empty."));
        }
        yaml.extend(name.filter(|name| !name.is_empty()).map(|name| format!("{name}: ")));
        yaml += "!vault |\n";
        yaml.extend(seal(&plain, &secret, app)?.lines().map(|line| format!("          {line}\n")));
    }
    tell("Encryption successful", app);
    files::write(&args.output, yaml.as_bytes(), Access::Private, app)
}
