//! `ferrible module`: for the author of a Rust module.

use std::fs;
use std::path::{Path, PathBuf};

use ferrible_forge::{Forge, NATIVE_TARGET, is_rust_source};
use ferrible_playbook::find::{Code, Kind};
use ferrible_value::{Error, Map, Result, Value, json, notice};

use crate::options::{CheckOptions, ModuleSearch};
use crate::{App, Exit};

/// What `ferrible adhoc` exits with when a task fails.
const MODULE_FAILED: Exit = Exit(2);

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Start a module, as a Cargo project that editors understand
    New {
        name: String,
        /// Write one .rs file instead
        #[arg(long)]
        file: bool,
        /// The folder to put it in
        #[arg(long, value_name = "FOLDER", default_value = "library")]
        library: PathBuf,
    },
    /// Run a module on this machine, and print its result
    Run {
        #[command(flatten)]
        module: Chosen,
        /// KEY=VALUE pairs, or JSON objects
        arguments: Vec<String>,
        #[command(flatten)]
        check: CheckOptions,
    },
    /// Run the unit tests of a module, or of a file of filters or tests
    Test {
        #[command(flatten)]
        module: Chosen,
        /// For the test program, such as part of a test's name
        #[arg(last = true)]
        arguments: Vec<String>,
    },
    /// Write a module's static binary, which ansible-playbook can run too
    Build {
        #[command(flatten)]
        module: Chosen,
        /// The Rust target of the hosts
        #[arg(long, default_value = NATIVE_TARGET)]
        target: String,
        /// The folder to put it in
        #[arg(short, long, value_name = "FOLDER", default_value = ".")]
        output: PathBuf,
    },
    /// Tell cargo and your editor where the SDK is, after cloning a project or upgrading ferrible
    Setup {
        #[command(flatten)]
        module: Chosen,
    },
}

#[derive(clap::Args)]
struct Chosen {
    /// The module's name, or the path of its file or folder
    name: String,
    #[command(flatten)]
    search: ModuleSearch,
}

impl Chosen {
    fn source(&self, app: &App) -> Result<PathBuf> {
        let Chosen { name, search } = self;
        if is_rust_source(name.as_ref()) {
            return Ok(ferrible_value::paths::absolute(name.as_ref()));
        }
        let finder = search.finder(app);
        match finder.plugin(Kind::Module, name, &[])?.map(|module| module.code) {
            Some(Code::Rust(path)) => Ok(path),
            Some(_) => Err(Error::new(format!("{name} is not a Rust module of yours."))
                .with_help(format!("To run it here: ferrible adhoc localhost -m {name}"))),
            None => Err(Error::new(format!("There is no module {name} in library/ or on the module path."))
                .suggest(name, finder.similar_names(Kind::Module, name))),
        }
    }
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let forge = Forge::new(&app.config);
    match args.action {
        Action::New { name, file, library } => {
            let path = forge.scaffold(&library, &name, file)?;
            app.screen.print(&format!("Created {0}. Try it: ferrible module run {0} name=world", path.display()));
        }
        Action::Run { module, arguments, check } => {
            let mut arguments = parse_arguments(&arguments)?;
            arguments.insert("_ansible_check_mode", check.check);
            arguments.insert("_ansible_diff", check.diff);
            arguments.insert("_ansible_verbosity", notice::verbosity());
            let result = forge.run(&module.source(app)?, arguments)?;
            app.screen.print(&json::dump(&result, &json::Style::pretty())?);
            if result.get("failed").is_some_and(Value::is_truthy) {
                return Ok(MODULE_FAILED);
            }
        }
        Action::Test { module, arguments } => {
            if !forge.test(&module.source(app)?, &arguments)? {
                return Ok(Exit::FAILURE);
            }
        }
        Action::Build { module, target, output } => {
            let source = module.source(app)?;
            let binary = output.join(source.file_stem().unwrap_or_default());
            install(&forge.module(&source, &target)?.path, &binary)?;
            app.screen.print(&binary.to_string_lossy());
        }
        Action::Setup { module } => forge.set_up(&module.source(app)?)?,
    }
    Ok(Exit::SUCCESS)
}

fn parse_arguments(words: &[String]) -> Result<Map> {
    let mut arguments = Map::default();
    for word in words {
        match (json::parse(word), word.split_once('=')) {
            (Ok(Value::Map(object)), _) => object.iter().for_each(|(key, value)| drop(arguments.insert(key, value))),
            (_, Some((key, value))) if !word.starts_with('{') => drop(arguments.insert(key, value)),
            _ => return Err(Error::options(format!("'{word}' is neither KEY=VALUE nor a JSON object."))),
        }
    }
    Ok(arguments)
}

fn install(program: &Path, binary: &Path) -> Result<()> {
    let copy = || {
        binary.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::copy(program, binary)?;
        fs::set_permissions(binary, std::os::unix::fs::PermissionsExt::from_mode(0o755))
    };
    copy().map_err(|error| Error::new(format!("Cannot write {}: {error}", binary.display())))
}
