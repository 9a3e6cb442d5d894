mod requirement;

use ferrible_modules_facts::python::Interpreter;
use ferrible_sdk::command::{Command, Output, find_bin, get_bin_path};
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::{shell, text};

use self::requirement::Requirement;
use crate::tool;

/// Install or remove Python packages with pip, in a virtual environment or not.
///
/// # Examples
///
/// ```yaml
/// - pip:
///     name: ["django>=4.2,<5", gunicorn]
///     virtualenv: /srv/shop/venv
///     virtualenv_command: python3 -m venv
/// ```
///
/// # Returns
///
/// - `cmd` (list): The pip command that ran.
/// - `stdout` (str): What it printed.
/// - `name` (list): As given, like `version`, `requirements` and `virtualenv`.
#[derive(Args)]
#[args(
    supports_check_mode,
    required_one_of = [["name", "requirements"]],
    mutually_exclusive = [["name", "requirements"], ["executable", "virtualenv"]]
)]
struct Pip {
    /// Requirements, URLs or paths, as `pip install` takes them.
    name: Option<Vec<String>>,
    /// The version, when `name` is a single package.
    version: Option<String>,
    /// A requirements file on the host.
    requirements: Option<String>,
    /// `latest` also upgrades, and `forcereinstall` installs again even what is up to date.
    #[arg(default = "present")]
    state: State,
    /// The virtual environment to use, which is made if it is missing.
    virtualenv: Option<PathBuf>,
    /// The command that makes it, such as `python3 -m venv`.
    #[arg(default = "virtualenv", type = "path")]
    virtualenv_command: String,
    /// The Python for `virtualenv` to build it on. Not for `venv`, which uses the one that runs it.
    virtualenv_python: Option<String>,
    /// Let a new environment see the system's packages.
    #[arg(default = false)]
    virtualenv_site_packages: bool,
    /// The pip to run, by name or path.
    #[arg(type = "path")]
    executable: Option<String>,
    /// More arguments for pip.
    extra_args: Option<String>,
    /// Install each package in editable mode.
    #[arg(default = false)]
    editable: bool,
    /// Let pip change a Python that the system's package manager owns.
    #[arg(default = false)]
    break_system_packages: bool,
    /// The folder to run in.
    chdir: Option<PathBuf>,
    /// The umask for what pip creates, in octal.
    umask: Option<String>,
    #[arg(hidden, rename = "_python_interpreter")]
    interpreter: Option<String>,
}

#[derive(Choices, Clone, Copy, PartialEq)]
enum State {
    Absent,
    Forcereinstall,
    Latest,
    Present,
}

/// Where and how commands run.
struct Place<'a> {
    args: &'a Pip,
    folder: PathBuf,
    umask: Option<u32>,
}

impl Place<'_> {
    fn command(&self, words: &[String]) -> Command<'static> {
        let command = Command::new(words).c_locale().cwd(&self.folder).env("PIP_DISABLE_PIP_VERSION_CHECK", "1");
        let command = command.envs(self.args.break_system_packages.then_some(("PIP_BREAK_SYSTEM_PACKAGES", "1")));
        self.umask.into_iter().fold(command, Command::umask)
    }
}

pub fn definition() -> Definition {
    Definition::new("pip", run)
}

fn run(module: &Module, args: Pip) -> Outcome {
    let requirements = requirement::list(args.name.as_deref().unwrap_or_default(), args.version.as_deref())?;
    if args.state == State::Latest && args.version.is_some() {
        bail!("version is incompatible with state=latest");
    }
    let extra = shell::split(args.extra_args.as_deref().unwrap_or_default()).context("extra_args")?;
    // A folder of its own, so that nothing that lies about is imported in place of pip.
    let folder = args.chdir.clone().map_or_else(|| module.tmpdir().map(Path::to_owned), Ok)?;
    let place = Place { args: &args, folder, umask: args.umask.as_deref().map(tool::umask).transpose()? };
    let environment = args
        .virtualenv
        .as_ref()
        .map(|environment| std::path::absolute(args.chdir.clone().unwrap_or_default().join(environment)))
        .transpose()?;

    let missing = environment.as_ref().filter(|environment| !environment.join("bin/activate").exists());
    if missing.is_some() && module.check_mode() {
        return module.exit_json().changed(true);
    }
    let mut said = missing.map(|environment| create(&place, environment)).transpose()?.unwrap_or_default();
    if requirements.is_empty() && args.requirements.is_none() {
        module.warn("No valid name or requirements file found.");
        return module.exit_json().changed(missing.is_some());
    }

    let program = program(&args, environment.as_deref())?;
    let pip = |words: &[String]| {
        let search = std::env::var_os("PATH").unwrap_or_default();
        let search =
            environment.as_ref().map(|it| ("PATH", format!("{}/bin:{}", text::from_os(it), text::from_os(&search))));
        place.command(words).envs(search)
    };
    let list = [program.clone(), vec!["list".into(), "--format=freeze".into()]].concat();
    if module.check_mode() {
        if !extra.is_empty()
            || args.requirements.is_some()
            || matches!(args.state, State::Latest | State::Forcereinstall)
        {
            return module.exit_json().changed(true);
        }
        let listed = pip(&list).check()?;
        let changed = requirements.iter().any(|wanted| wanted.is_met(&listed.stdout) != (args.state == State::Present));
        return Ok(tool::with_output(Report::new().changed(changed).set("cmd", shell::join(&list)), listed));
    }

    // From a file or a repository pip installs again what it has, so only the list tells whether anything changed.
    let compare = args.requirements.is_some() || requirements.iter().any(Requirement::is_from_version_control);
    let snapshot = || compare.then(|| pip(&list).check().map(|listed| listed.stdout)).transpose();
    let before = snapshot()?;
    let words = [program, arguments(&args, extra, &requirements)].concat();
    let output = pip(&words).run()?;
    let nothing_to_remove =
        args.state == State::Absent && [&output.stdout, &output.stderr].iter().any(|it| it.contains("not installed"));
    if !output.success() && !nothing_to_remove {
        return Err(failure(&words, &output));
    }
    let changed = match args.state {
        State::Absent => output.stdout.contains("Successfully uninstalled"),
        _ if compare => snapshot()? != before,
        _ => output.stdout.contains("Successfully installed"),
    };
    tool::append(&mut said, output);
    Ok(tool::with_output(Report::new().changed(changed || missing.is_some()), said).with(json!({
        "cmd": words,
        "name": args.name,
        "version": args.version,
        "state": args.state,
        "requirements": args.requirements,
        "virtualenv": environment.as_ref().map(text::from_os),
    })))
}

fn arguments(args: &Pip, extra: Vec<String>, requirements: &[Requirement]) -> Vec<String> {
    let verb: &[&str] = match args.state {
        State::Present => &["install"],
        State::Latest => &["install", "-U"],
        State::Forcereinstall => &["install", "-U", "--force-reinstall"],
        State::Absent => &["uninstall", "-y"],
    };
    let mut words: Vec<String> = verb.iter().map(|word| (*word).to_owned()).chain(extra).collect();
    for requirement in requirements {
        words.extend((args.editable && args.state != State::Absent).then(|| "-e".to_owned()));
        words.push(requirement.text.clone());
    }
    words.extend(args.requirements.iter().flat_map(|file| ["-r".to_owned(), file.clone()]));
    words
}

fn python(args: &Pip) -> Option<String> {
    Interpreter::find(args.interpreter.as_deref()).map(|python| text::from_os(&python.path).into_owned())
}

fn program(args: &Pip, environment: Option<&Path>) -> Result<Vec<String>> {
    let found = match (&args.executable, environment) {
        (Some(path), _) if path.starts_with('/') => return tool::program(Some(path), "pip"),
        (Some(name), _) => find_bin(name)
            .with_context(|| format!("Unable to find any of {name} to use.  pip needs to be installed."))?,
        (None, Some(environment)) => {
            let found = ["bin/pip3", "bin/pip"].map(|name| environment.join(name)).into_iter().find(|pip| pip.exists());
            found.with_context(|| format!("Unable to find pip in the virtualenv, {}", environment.display()))?
        }
        (None, None) => match python(args) {
            Some(python) => return Ok(vec![python, "-m".into(), "pip".into()]),
            None => find_bin("pip3").context("Unable to find any of pip3 to use.  pip needs to be installed.")?,
        },
    };
    Ok(vec![text::from_os(&found).into_owned()])
}

fn create(place: &Place, environment: &Path) -> Result<Output> {
    let args = place.args;
    let mut words = shell::split(&args.virtualenv_command).context("virtualenv_command")?;
    let program = words.first_mut().context("virtualenv_command is empty")?;
    if !program.contains('/') {
        *program = text::from_os(&get_bin_path(program)?).into_owned();
    }
    let is_venv = words[0].ends_with("pyvenv") || words.windows(2).any(|pair| pair == ["-m", "venv"]);
    words.extend(args.virtualenv_site_packages.then(|| "--system-site-packages".into()));
    if !is_venv {
        words.extend(args.virtualenv_python.clone().or_else(|| python(args)).map(|python| format!("-p{python}")));
    } else if args.virtualenv_python.is_some() {
        bail!("virtualenv_python should not be used when using the venv module or pyvenv as virtualenv_command");
    }
    words.push(text::from_os(environment).into_owned());
    let output = place.command(&words).run()?;
    if output.success() { Ok(output) } else { Err(failure(&words, &output)) }
}

fn failure(words: &[String], output: &Output) -> Error {
    let parts = [("stdout: ", &output.stdout), ("\n:stderr: ", &output.stderr)]
        .into_iter()
        .filter(|(_, said)| !said.is_empty());
    Error::new(parts.map(|(label, said)| format!("{label}{said}")).collect::<String>()).set("cmd", words)
}
