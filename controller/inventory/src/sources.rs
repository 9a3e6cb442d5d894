//! From `-i` arguments to an inventory: which files are read, and as what.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ferrible_config::{Config, settings};
use ferrible_pycompat::regex::Regex;
use ferrible_pycompat::text;
use ferrible_value::{Error, ErrorKind, Loader, Map, Result, Text, notice, paths};

use crate::formats::{self, builtin_name};
use crate::inventory::{Change, source_vars};
use crate::{Inventory, Plugins};

const USUAL_SOURCE: &str = "/etc/ansible/hosts";
/// Links can make a folder hold itself.
const MAX_FOLDER_DEPTH: usize = 32;

/// What reading a source may need.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub config: &'a Arc<Config>,
    pub loader: &'a Arc<Loader>,
    pub extra_vars: &'a Map,
    pub playbook_dir: Option<&'a Path>,
}

impl Inventory {
    /// Each source is a file, a folder, or hosts separated by commas. With none, the settings name them.
    pub fn load(sources: &[String], context: &Context) -> Result<Inventory> {
        Inventory::load_with(sources, context, None)
    }

    pub fn load_with(sources: &[String], context: &Context, plugins: Option<Arc<dyn Plugins>>) -> Result<Inventory> {
        let enabled = context.config.get(&settings::VARIABLE_PLUGINS_ENABLED);
        if let (None, Some(name)) = (&plugins, enabled.iter().find(|name| builtin_name(name) != "host_group_vars")) {
            return Err(Error::options(format_args!("The vars plugin '{name}' is enabled, and is not supported.")));
        }
        let absolute = |source: &String| match source.contains(',') && !Path::new(source).exists() {
            true => source.clone(),
            false => text::from_os(&paths::resolve(source, None)).into(),
        };
        let sources: Vec<String> = match sources {
            [] => {
                context.config.get(&settings::DEFAULT_HOST_LIST).iter().map(|path| text::from_os(path).into()).collect()
            }
            given => given.iter().filter(|source| !source.is_empty()).map(absolute).collect(),
        };
        let mut source_folders = Vec::new();
        for path in sources.iter().map(|source| PathBuf::from(&text::to_os(source))).filter(|path| path.is_absolute()) {
            let folder = path.parent().filter(|_| !path.is_dir()).unwrap_or(&path);
            source_folders.retain(|earlier| earlier != folder);
            source_folders.push(folder.to_owned());
        }
        let mut inventory = Inventory { sources, source_folders, plugins, ..Inventory::new(context.config) };
        inventory.read_sources(context)?;
        Ok(inventory)
    }

    /// The variable `ansible_inventory_sources`.
    pub fn sources(&self) -> &[String] {
        &self.sources
    }

    /// Where the inventory's group_vars/ and host_vars/ may be, weakest first.
    pub fn source_folders(&self) -> &[PathBuf] {
        &self.source_folders
    }

    /// Reads the sources again. Hosts keep their ids, and what plays added is added again.
    pub fn reload(&mut self, context: &Context) -> Result<()> {
        self.formerly_listed.extend(self.listed.drain(..));
        self.hosts.iter_mut().for_each(|host| host.groups.clear());
        self.unsettled_hosts.clear();
        if self.localhost.get().is_some_and(|host| !self.host(*host).implicit) {
            self.localhost.take();
        }
        self.reset_groups();
        self.read_sources(context)?;
        for change in std::mem::take(&mut self.changes) {
            match change {
                Change::Host(name) => drop(self.add_host(&name)?),
                Change::Group(name) => drop(self.add_group(&name)?),
                Change::Member(group, host) if self.host_id(&self.host(host).name) == Some(host) => {
                    let group = self.add_group(&group)?;
                    self.add_member(group, host);
                }
                Change::Member(..) => {}
                Change::Child(parent, child) => {
                    let (parent, child) = (self.add_group(&parent)?, self.add_group(&child)?);
                    self.add_child(parent, child)?;
                }
                Change::Variable(host, key, value) => self.set_host_var(host, key, value),
            }
        }
        self.reconcile();
        Ok(())
    }

    fn read_sources(&mut self, context: &Context) -> Result<()> {
        let mut any_was_read = false;
        for source in self.sources.clone() {
            any_was_read |= self.read_source(&source.into(), context, 0)?;
        }
        self.reading = None;
        if any_was_read {
            self.reconcile();
        } else if context.config.get(&settings::INVENTORY_UNPARSED_IS_FAILED) {
            return Err(Error::new("No inventory was parsed, please check your configuration and options."));
        } else if context.config.get(&settings::INVENTORY_UNPARSED_WARNING) {
            notice::warn("No inventory was parsed, only implicit localhost is available");
        }
        Ok(())
    }

    /// Whether it could be read. As in Ansible, a source that can't is only a warning unless settings say otherwise.
    fn read_source(&mut self, source: &Text, context: &Context, depth: usize) -> Result<bool> {
        let path = PathBuf::from(&text::to_os(source));
        if path.is_dir() && depth < MAX_FOLDER_DEPTH {
            let mut any_was_read = false;
            for entry in sources_in(&path, context.config)? {
                any_was_read |= self.read_source(&entry.as_path().into(), context, depth + 1)?;
            }
            if any_was_read {
                return Ok(true);
            }
        } else if *source == USUAL_SOURCE && !path.exists() {
            return Ok(false);
        } else {
            self.reading = Some(source_vars(Some(source)));
            let mut failures = Vec::new();
            for format in context.config.get(&settings::INVENTORY_ENABLED) {
                match formats::read(&format, &path, self, context) {
                    None => {}
                    Some(Ok(())) => {
                        notice::verbose(3, format_args!("Parsed {source} inventory source with {format} plugin"));
                        return Ok(true);
                    }
                    // Going on without a source that Ansible would have read could aim a play at the wrong hosts.
                    Some(Err(error)) if error.kind() == ErrorKind::Options => return Err(error),
                    Some(Err(error)) => failures.push((format, error)),
                }
            }
            for (format, error) in failures {
                let origin = error.chain().filter_map(Error::origin).last();
                notice::warn_at(format_args!("Failed to parse inventory with '{format}' plugin: {error}"), origin);
            }
        }
        if context.config.get(&settings::INVENTORY_ANY_UNPARSED_IS_FAILED) {
            return Err(Error::new(format_args!("Completely failed to parse inventory source {source}")));
        }
        notice::warn(format_args!("Unable to parse {source} as an inventory source"));
        Ok(false)
    }
}

fn sources_in(folder: &Path, config: &Config) -> Result<Vec<PathBuf>> {
    let endings = config.get(&settings::INVENTORY_IGNORE_EXTS);
    let patterns = config.get(&settings::INVENTORY_IGNORE_PATTERNS);
    let patterns: Vec<_> =
        patterns.iter().map(|pattern| Regex::new(pattern)).collect::<Result<_, _>>().map_err(|error| {
            Error::options(format_args!("The setting inventory_ignore_patterns is not valid: {error}"))
        })?;
    let mut entries = paths::list(folder)?;
    entries.retain(|entry| {
        let name = text::from_os(entry.file_name().unwrap_or_default());
        !(name.starts_with('.')
            || matches!(&*name, "group_vars" | "host_vars" | "vars_plugins")
            || endings.iter().any(|ending| name.ends_with(ending))
            || patterns.iter().any(|pattern| pattern.is_match(&name).unwrap_or(false)))
    });
    Ok(entries)
}
