//! The files that a new role or collection starts with.

use std::fs;
use std::path::{Path, PathBuf};

use ferrible_pycompat::regex::Regex;
use ferrible_pycompat::text;
use ferrible_value::{Error, Map, Result, map};
use walkdir::{DirEntry, WalkDir};

use crate::collections::manifest::is_name;
use crate::files::{At, inside, swap_in, workspace_beside, write};

/// Something to create.
pub struct Skeleton {
    pub path: PathBuf,
    /// For a custom skeleton's templates.
    pub variables: Map,
    /// A name that ends in a slash is an empty folder.
    files: Vec<(&'static str, String)>,
}

/// A folder to copy, in place of the usual files.
pub struct Custom<'a> {
    pub folder: &'a Path,
    /// Regular expressions for the paths to leave out.
    pub ignore: &'a [String],
    /// Renders a `.j2` file that is not under templates/.
    pub render: &'a dyn Fn(&Path) -> Result<String>,
}

impl Skeleton {
    pub fn role(name: &str, parent: &Path) -> Result<Skeleton> {
        let path = ferrible_value::paths::absolute(&parent.join(name));
        let name = path.file_name().filter(|_| !name.ends_with('.') && !name.is_empty()).map(text::from_os);
        let name = name.ok_or_else(|| Error::options("A role needs a name."))?.into_owned();
        let comment = |what: &str| format!("---\n# {what} of the role {name}.\n");
        let meta = "---\ngalaxy_info:\n  author: your name\n  description: what the role does\n  license: MIT\n  \
                    min_ansible_version: \"2.15\"\n  galaxy_tags: []\n\ndependencies: []\n";
        let files = vec![
            ("README.md", format!("# {name}\n\nWhat this role does, and the variables that it takes.\n")),
            ("defaults/main.yml", comment("Default variables")),
            ("files/", String::new()),
            ("handlers/main.yml", comment("Handlers")),
            ("meta/main.yml", meta.into()),
            ("tasks/main.yml", comment("Tasks")),
            ("templates/", String::new()),
            ("tests/inventory", "localhost\n".into()),
            ("tests/test.yml", format!("---\n- hosts: localhost\n  roles:\n    - {name:?}\n")),
            ("vars/main.yml", comment("Variables")),
        ];
        let variables = map! { "role_name" => &name, "company" => "your company", "min_ansible_version" => "2.15" };
        Ok(Skeleton { path, variables, files }.with_placeholders())
    }

    pub fn collection(full_name: &str, parent: &Path) -> Result<Skeleton> {
        let invalid = || Error::new(format_args!("Invalid collection name '{full_name}': it must be NAMESPACE.NAME."));
        let (namespace, name) = full_name.split_once('.').filter(|_| is_name(full_name)).ok_or_else(invalid)?;
        let galaxy = format!(
            "---\nnamespace: \"{namespace}\"\nname: \"{name}\"\nversion: 1.0.0\nreadme: README.md\nauthors:\n  - your name\n\
             description: what the collection is for\nlicense:\n  - MIT\ntags: []\ndependencies: {{}}\nbuild_ignore: []\n"
        );
        let files = vec![
            ("README.md", format!("# {full_name}\n\nWhat this collection holds.\n")),
            ("docs/", String::new()),
            ("galaxy.yml", galaxy),
            ("meta/runtime.yml", "---\nrequires_ansible: \">=2.15.0\"\n".into()),
            ("plugins/README.md", "One folder for each kind of plugin: modules/, filter/, lookup/ and so on.\n".into()),
            ("roles/", String::new()),
        ];
        let variables =
            map! { "namespace" => namespace, "collection_name" => name, "version" => "1.0.0", "readme" => "README.md" };
        let path = inside(&ferrible_value::paths::absolute(parent), format!("{namespace}/{name}"))?;
        Ok(Skeleton { path, variables, files }.with_placeholders())
    }

    fn with_placeholders(mut self) -> Skeleton {
        self.variables.update(&map! {
            "author" => "your name", "description" => "your description", "license" => "MIT", "dependencies" => Vec::new(),
        });
        self
    }

    pub fn create(&self, custom: Option<Custom>, replace: bool) -> Result<()> {
        if self.path.exists() && !replace {
            let path = self.path.display();
            return Err(Error::new(format_args!(
                "- the directory {path} already exists. --force replaces all that is in it."
            )));
        }
        let workspace = workspace_beside(&self.path)?;
        let root = workspace.path().join("new");
        match custom {
            Some(custom) => custom.copy_to(&root)?,
            None => self.files.iter().try_for_each(|(name, text)| match name.strip_suffix('/') {
                Some(folder) => fs::create_dir_all(root.join(folder)).at_path(&root),
                None => write(&root.join(name), text),
            })?,
        }
        swap_in(&root, &self.path, &workspace)
    }
}

impl Custom<'_> {
    fn copy_to(&self, root: &Path) -> Result<()> {
        let ignore: Vec<_> =
            self.ignore.iter().map(|it| Regex::new(it)).collect::<Result<_, _>>().map_err(Error::options)?;
        let name = |entry: &DirEntry| entry.path().strip_prefix(self.folder).unwrap_or(entry.path()).to_owned();
        let is_kept = |entry: &DirEntry| {
            let name = name(entry);
            !ignore.iter().any(|pattern| matches!(pattern.match_start(&text::from_os(&name)), Ok(Some(_))))
        };
        for entry in WalkDir::new(self.folder).follow_links(true).into_iter().filter_entry(is_kept) {
            let entry = entry.at_path(self.folder)?;
            let (name, path) = (name(&entry), root.join(name(&entry)));
            if entry.file_type().is_dir() {
                fs::create_dir_all(&path).at_path(&path)?;
            } else if name.extension().is_some_and(|it| it == "j2") && !name.iter().any(|part| part == "templates") {
                write(&path.with_extension(""), (self.render)(entry.path())?)?;
            } else {
                fs::copy(entry.path(), &path).at_path(&path)?;
            }
        }
        Ok(())
    }
}
