//! Filters, tests and lookups: finding each, and choosing the helper that runs it.

use std::sync::Arc;

use ferrible_playbook::find::{Code, Kind, LEGACY, split_name};
use ferrible_template::{PluginKind, Plugins, Templar};
use ferrible_value::{Error, ErrorKind, Map, Result, Text, Value, map, notice};

use super::survey::PluginFile;
use super::{Home, PythonPlugins, wire};
use crate::Installation;

fn kind_of(kind: PluginKind) -> Kind {
    match kind {
        PluginKind::Filter => Kind::Filter,
        PluginKind::Test => Kind::Test,
        PluginKind::Lookup => Kind::Lookup,
    }
}

impl PythonPlugins {
    /// Starts the helper in the background if the project has Python filters or tests of its own. It is for a run that
    /// is known to need Python anyway, where importing ansible-core can overlap with connecting.
    pub fn warm_up(self: &Arc<Self>) {
        let files: Vec<_> = [PluginKind::Filter, PluginKind::Test].iter().flat_map(|&kind| self.files(kind)).collect();
        if !files.is_empty() {
            let plugins = self.clone();
            let warm = move || {
                let helper = if files.iter().all(|file| file.is_plain) { plugins.plain() } else { plugins.hosted() };
                // Whatever fails here fails again, and is reported, when a plugin is called.
                let _ = helper.and_then(|helper| plugins.load(&helper, map! { "do" => "warm" }));
            };
            let _ = std::thread::Builder::new().name("python".into()).spawn(warm);
        }
    }

    /// The project's own filters or tests, in the order of search.
    fn files(&self, kind: PluginKind) -> Vec<Arc<PluginFile>> {
        let (folders, mut known) = (self.finder.folders(kind_of(kind)), self.surveys.lock());
        let of = |folder| known.entry(folder).or_insert_with_key(|folder| PluginFile::all_in(kind, folder)).clone();
        folders.into_iter().flat_map(of).collect()
    }

    /// The one file that seems to define the plugin, if it needs no ansible-core around it.
    fn plain_candidate(&self, kind: PluginKind, name: &str) -> Option<Arc<PluginFile>> {
        let mut files = match split_name(name).filter(|(collection, _)| *collection != LEGACY) {
            None => self.files(kind),
            Some((collection, short)) => {
                let collection = self.finder.collection(collection)?;
                if collection.has_route(kind_of(kind), short) {
                    return None;
                }
                let path = collection.resource(&format!("plugins/{kind}"), short).with_added_extension("py");
                vec![PluginFile::read(kind, path)?]
            }
        };
        files.retain(|file| file.may_define(last_part(name)));
        files.pop().filter(|file| files.is_empty() && file.is_plain)
    }

    fn defines(&self, kind: PluginKind, name: &str, file: &PluginFile) -> Result<bool> {
        let request =
            map! { "do" => "has", "kind" => kind.to_string(), "name" => last_part(name), "file" => &*file.path };
        Ok(self.load(&*self.plain()?, request)?.is_truthy())
    }

    fn locate(&self, kind: PluginKind, name: &str) -> Result<Option<Home>> {
        if kind == PluginKind::Lookup {
            return Ok(self.may_have(kind, name)?.then_some(Home::Hosted));
        }
        // If it fails to load, ansible-core is the one to say why.
        let plain = self.plain_candidate(kind, name).filter(|file| self.defines(kind, name, file).unwrap_or(false));
        if let Some(file) = plain {
            return Ok(Some(Home::Plain(file)));
        }
        if !self.may_have(kind, name)? {
            return Ok(None);
        }
        if self.finder.installed_core().is_none() {
            let loads = |file: &Arc<PluginFile>| {
                let skip = |error: &Error| {
                    notice::warn(format_args!("Skipping the {kind} plugin {}: {error}", file.path.display()))
                };
                self.defines(kind, name, file).inspect_err(skip).unwrap_or(false)
            };
            // A missing interpreter is an error, and no file's fault.
            self.plain()?;
            return Ok(self.files(kind).into_iter().find(loads).map(Home::Plain));
        }
        let request = map! { "do" => "has", "kind" => kind.to_string(), "name" => name };
        let found = self.hosted().and_then(|helper| self.load(&helper, request));
        let found = found.map_err(|error| error.context(format_args!("The {kind} plugin '{name}' failed to load")))?;
        Ok(found.is_truthy().then_some(Home::Hosted))
    }

    /// False when the files alone show that there is no such plugin.
    fn may_have(&self, kind: PluginKind, name: &str) -> Result<bool> {
        if kind == PluginKind::Lookup {
            let found =
                self.finder.plugin(Kind::Lookup, name, &[])?.is_some_and(|plugin| matches!(plugin.code, Code::File(_)));
            return if found { Installation::find(&self.config).map(|_| true) } else { Ok(false) };
        }
        let in_collection =
            |name: &str| split_name(name).is_some_and(|(collection, _)| self.finder.collection(collection).is_some());
        if in_collection(name) || in_collection(&self.finder.redirected(kind_of(kind), name)?) {
            return Installation::find(&self.config).map(|_| true);
        }
        Ok(!self.files(kind).is_empty()
            || self.finder.moved(kind_of(kind), name)?.is_some() && self.finder.installed_core().is_some())
    }
}

fn last_part(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

impl Plugins for PythonPlugins {
    fn has(&self, kind: PluginKind, name: &str) -> Result<bool> {
        let key = (kind, name.to_owned());
        if self.found.lock().contains_key(&key) {
            return Ok(true);
        }
        let found = self.locate(kind, name)?;
        Ok(found.map(|home| self.found.lock().insert(key, home)).is_some())
    }

    fn replaces(&self, kind: PluginKind, name: &str) -> bool {
        let name = name.trim_start_matches("ansible.legacy.");
        let is_named = || kind == PluginKind::Lookup || self.files(kind).iter().any(|file| file.may_define(name));
        let is_own = || {
            self.finder
                .plugin(Kind::Lookup, name, &[])
                .is_ok_and(|found| found.is_some_and(|plugin| !plugin.name.contains('.')))
        };
        !name.contains('.')
            && is_named()
            && (kind != PluginKind::Lookup || is_own())
            && self.has(kind, name).unwrap_or(true)
    }

    fn accepts_undefined(&self) -> bool {
        true
    }

    fn has_originals(&self) -> bool {
        self.finder.installed_core().is_some()
    }

    fn call(
        &self,
        kind: PluginKind,
        name: &str,
        templar: &Templar,
        arguments: &[Value],
        keywords: &Map,
    ) -> Result<Value> {
        let mut request = map! {
            "do" => "call",
            "kind" => kind.to_string(),
            "name" => name,
            "arguments" => arguments.iter().map(wire::encode_argument).collect::<Result<Value>>()?,
            "keywords" => wire::encode(&keywords.clone().into())?,
            "base" => Text::from(templar.playbook_dir().as_path()),
        };
        let home = self.found.lock().get(&(kind, name.to_owned())).cloned();
        let is_data = || arguments.iter().chain(keywords.values()).all(wire::is_data);
        if let Some(Home::Plain(file)) = home.filter(|_| is_data() || self.finder.installed_core().is_none()) {
            request.update(&map! { "name" => last_part(name), "file" => &*file.path });
            // Nothing has said yet which plugin it was that failed.
            let unblamed = |error: Error| match error.kind() {
                ErrorKind::Template => error.with_kind(ErrorKind::General),
                _ => error,
            };
            return wire::decode(&self.plain()?.call(request, &|_| Ok(Value::None)).map_err(unblamed)?);
        }
        wire::decode(&self.request(request, templar.scope(), &|_| None)?)
    }
}
