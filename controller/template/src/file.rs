//! Templates in files: what the `template` action and lookup render, and what those include.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chrono::{DateTime, Local, SubsecRound};
use ferrible_config::settings;
use ferrible_pycompat::text;
use ferrible_value::{Date, Error, ErrorKind, Map, Result, Source, Text, Value, paths, vault};

use crate::environment::FileKey;
use crate::eval::{Run, output};
use crate::lazy::Purpose;
use crate::search::path_of;
use crate::syntax::tree::{Action, Place, Statement, Template};
use crate::syntax::{self, Setting};
use crate::templar::explain;
use crate::{Environment, Overlay, Scope, Syntax, Templar};

/// How to render a file.
#[derive(Clone, Default)]
pub struct FileOptions {
    pub syntax: Syntax,
    /// Variables on top of the templar's.
    pub variables: Map,
    /// The name as the task wrote it, for `template_path`.
    pub name: Option<Text>,
    /// For `template_destpath`.
    pub destination: Option<Text>,
}

impl Templar<'_> {
    /// Renders a file, which also sees `ansible_managed` and the `template_*` variables.
    pub fn render_file(&self, path: &Path, options: &FileOptions) -> Result<String> {
        let mut text = String::new();
        output::print(self, &mut text, &self.outermost(|| self.render_file_value(path, options, false))?)?;
        Ok(text)
    }

    /// The lookup looks for included files beside the template first; the action looks there last.
    pub(crate) fn render_file_value(
        &self,
        path: &Path,
        options: &FileOptions,
        own_folder_first: bool,
    ) -> Result<Value> {
        let template = self.env.file_template(path, &options.syntax, false)?;
        let about = AboutTemplate { env: self.env, base: self.scope, path, options };
        let scope = Overlay { top: &options.variables, base: &about };
        let templar = self.with_scope(&scope);
        let includes = Includes { beside: path.parent(), own_folder_first, syntax: template.syntax.clone() };
        let render = || {
            let value = Run::new(&templar, template.mutates).including_from(&includes).render(&template)?;
            templar.finish(&value, Purpose::Output)
        };
        self.nested(render).map_err(|error| explain(error, "Error rendering template"))
    }
}

impl Environment {
    pub(crate) fn file_template(&self, path: &Path, syntax: &Syntax, is_included: bool) -> Result<Arc<Template>> {
        let contents = std::fs::read(path)
            .map_err(|error| Error::new(format_args!("Unable to read the template '{}': {error}", path.display())))?;
        let key = FileKey { path: path.to_owned(), contents, syntax: syntax.clone(), is_included };
        self.files.get(&key, || {
            let is_secret = vault::is_encrypted(&key.contents);
            let plain = if is_secret { self.loader.read(path)? } else { key.contents.clone() };
            let text = Text::from(text::from_bytes(&plain));
            let source = Source::file(path, (!is_secret).then(|| text.shared().clone()));
            let template = if is_included {
                syntax::compile_template(self, &text, syntax, Setting::Included(source))?
            } else if syntax.may_have_tags(&text) {
                syntax::compile_template(self, &text, syntax, Setting::File(source))?
            } else {
                let whole = Statement { place: Place { source: Some(source), line: 1 }, action: Action::Text(text) };
                Template { body: vec![whole], ..Template::default() }
            };
            Ok((key.clone(), Arc::new(template)))
        })
    }
}

/// Where `include`, `import` and `extends` look.
pub(crate) struct Includes<'a> {
    beside: Option<&'a Path>,
    own_folder_first: bool,
    syntax: Syntax,
}

impl Includes<'_> {
    pub fn for_inline() -> Self {
        Includes { beside: None, own_folder_first: false, syntax: Syntax::default() }
    }

    /// The first of these templates that exists.
    pub fn load(&self, templar: &Templar, names: &[Value]) -> Result<Arc<Template>> {
        let searched = templar.search_path().into_iter().chain(self.beside.map(Path::to_owned));
        let mut folders: Vec<PathBuf> = searched.flat_map(|folder| [folder.join("templates"), folder]).collect();
        if self.own_folder_first {
            folders.rotate_right(1);
        }
        // As in Jinja2, a name never leads out of these folders.
        let inside = names.iter().filter_map(Value::as_str).filter(|name| !name.split('/').any(|piece| piece == ".."));
        let mut places =
            inside.flat_map(|name| folders.iter().map(|folder| folder.join(path_of(name.trim_start_matches('/')))));
        let path = places.find(|place| place.is_file()).ok_or_else(|| {
            let names = names.iter().map(|name| format!("{name:?}")).collect::<Vec<_>>().join(", ");
            let folders = folders.iter().map(|folder| format!("'{}'", folder.display())).collect::<Vec<_>>().join(", ");
            Error::of(ErrorKind::NotFound, format_args!("{names} not found in search paths: {folders}"))
        })?;
        templar.env.file_template(&path, &self.syntax, true)
    }
}

/// The variables that describe a template file, each worked out only if it is used.
struct AboutTemplate<'a> {
    env: &'a Environment,
    base: &'a dyn Scope,
    path: &'a Path,
    options: &'a FileOptions,
}

impl AboutTemplate<'_> {
    const NAMES: [&'static str; 8] = [
        "ansible_managed",
        "template_destpath",
        "template_fullpath",
        "template_host",
        "template_mtime",
        "template_path",
        "template_run_date",
        "template_uid",
    ];

    fn describe(&self, name: &str) -> Option<Value> {
        Some(match name.strip_prefix("template_")? {
            "destpath" => self.options.destination.clone().into(),
            "fullpath" => paths::absolute(self.path).as_path().into(),
            "host" => text::from_os(&nix::unistd::gethostname().ok()?).into(),
            "mtime" => {
                let modified = DateTime::<Local>::from(self.path.metadata().ok()?.modified().ok()?);
                Date::Naive(modified.naive_local().round_subsecs(6)).into()
            }
            "path" => self.options.name.clone().map_or_else(|| self.path.into(), Value::Str),
            "run_date" => crate::python::dates::now(false).into(),
            "uid" => {
                let owner = self.path.metadata().ok()?.uid();
                nix::unistd::User::from_uid(owner.into()).ok().flatten().map_or(owner.into(), |user| user.name.into())
            }
            _ => return None,
        })
    }

    /// The setting may name the file, its owner and this machine, and have `strftime` directives for the file's time.
    fn managed(&self) -> Option<Value> {
        let mut message = self.env.config.get(&settings::DEFAULT_MANAGED_STR);
        if message.contains('%')
            && let Value::Date(modified) = self.describe("template_mtime")?
        {
            message = crate::python::dates::strftime(modified, message.into()).ok()?;
        }
        if !message.contains('{') {
            return Some(message.into());
        }
        // Names are put in as variables, so that a file's name is never evaluated.
        let fields = [("{file}", "template_path"), ("{uid}", "template_uid"), ("{host}", "template_host")];
        let pieces = message.split("{{").map(|piece| {
            let piece = piece.replace("}}", "}");
            fields.iter().fold(piece, |piece, (field, variable)| piece.replace(field, &format!("{{{{ {variable} }}}}")))
        });
        Some(Text::from(pieces.collect::<Vec<_>>().join("{")).trusted().into())
    }
}

impl Scope for AboutTemplate<'_> {
    fn get(&self, name: &str) -> Option<Value> {
        self.describe(name)
            .or_else(|| self.base.get(name))
            .or_else(|| (name == "ansible_managed").then(|| self.managed())?)
    }

    fn names(&self) -> Vec<Text> {
        let mut names = self.base.names();
        names.extend(Self::NAMES.into_iter().filter(|name| self.base.get(name).is_none()).map(Text::from));
        names
    }
}
