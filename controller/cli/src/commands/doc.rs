//! `ferrible doc`, or `ansible-doc`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use ferrible_docs::{Page, text};
use ferrible_forge::Forge;
use ferrible_playbook::find::{BUILTIN, Code, Finder, Kind, LEGACY, short_name, split_name};
use ferrible_value::{Error, Map, Result, Value, json, notice, paths};

use crate::options::ModuleSearch;
use crate::{App, Exit, PAYLOADS};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("form").args(["list", "list_files", "snippet"]))]
pub struct Args {
    /// The modules to show; with --list, the collections or namespaces to list
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// List the modules, each with its summary
    #[arg(short, long)]
    list: bool,
    /// List the modules, each with its file
    #[arg(short = 'F', long = "list_files", alias = "list-files")]
    list_files: bool,
    /// Show a task to paste into a playbook
    #[arg(short, long)]
    snippet: bool,
    /// Print JSON
    #[arg(short, long)]
    json: bool,
    /// The kind of plugin; only modules are documented here
    #[arg(short = 't', long = "type", default_value = "module")]
    kind: String,
    #[command(flatten)]
    search: ModuleSearch,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    if args.kind != "module" {
        return Err(Error::options(format!("--type {} is not supported: ferrible documents modules only.", args.kind)));
    }
    let catalog =
        Catalog { finder: args.search.finder(app), forge: Forge::new(&app.config), builtin: builtin_pages()? };
    let print_json = |entries: Map| json::dump(&entries.into(), &json::Style::pretty()).map(|text| text + "\n");
    let output = if args.list || args.list_files {
        let rows = catalog.list(&args.names, args.list_files)?;
        if args.json { print_json(rows.into_iter().collect())? } else { text::list(&rows) }
    } else if args.names.is_empty() {
        return Err(Error::options("Name a module, or pass --list."));
    } else {
        let mut pages = Vec::new();
        for name in &args.names {
            match catalog.page(name)? {
                Some(page) => pages.push((name, page)),
                None => notice::warn(catalog.not_found(name)),
            }
        }
        if args.json {
            print_json(pages.iter().map(|(name, page)| (*name, Value::from(&page.content))).collect())?
        } else {
            let show = if args.snippet { text::snippet } else { text::page };
            pages.iter().map(|(_, page)| show(page)).collect::<Vec<_>>().join("\n")
        }
    };
    if !output.is_empty() {
        app.screen.print(output.trim_end());
    }
    Ok(Exit::SUCCESS)
}

/// By full name, aliases included. An action's options are those that a task gives, so it goes before its module.
fn builtin_pages() -> Result<BTreeMap<String, serde_json::Value>> {
    let modules = PAYLOADS.modules.iter().map(|module| serde_json::from_str(module.description).map_err(Error::new));
    let mut descriptions = modules.collect::<Result<Vec<serde_json::Value>>>()?;
    descriptions.extend(ferrible_actions::all().iter().filter_map(|action| action.describe()));
    descriptions.extend(ferrible_docs::structural_actions()?);
    let mut pages = BTreeMap::new();
    for description in descriptions {
        let names = description["aliases"].as_array().into_iter().flatten().chain([&description["name"]]);
        for name in names.filter_map(serde_json::Value::as_str) {
            pages.insert(
                format!("{}.{name}", description["collection"].as_str().unwrap_or(BUILTIN)),
                description.clone(),
            );
        }
    }
    Ok(pages)
}

struct Catalog {
    finder: Finder,
    forge: Forge,
    builtin: BTreeMap<String, serde_json::Value>,
}

impl Catalog {
    fn locate(&self, name: &str) -> Result<Option<(String, Code)>> {
        let found =
            self.finder.action(name, &[])?.and_then(|found| found.module.clone().or_else(|| found.action.clone()));
        Ok(found.map(|plugin| (plugin.name.to_string(), plugin.code)))
    }

    fn page(&self, name: &str) -> Result<Option<Page>> {
        Ok(match self.locate(name)? {
            None => None,
            Some((name, Code::Native)) => {
                self.builtin.get(&name).map(|description| Page::from_sdk(&name, None, description))
            }
            Some((name, Code::Rust(path))) => Some(Page::from_sdk(&name, Some(&path), &self.forge.describe(&path)?)),
            Some((name, Code::File(path))) => Some(Page::from_file(&name, &path, &|fragment| self.fragment(fragment))?),
        })
    }

    fn fragment(&self, name: &str) -> Option<PathBuf> {
        let (collection, short) = split_name(short_name(name)).unwrap_or((BUILTIN, short_name(name)));
        let found = if collection == BUILTIN { self.finder.installed_core() } else { self.finder.collection(collection) };
        let file = found?.resource("plugins/doc_fragments", short).with_extension("py");
        file.is_file().then_some(file)
    }

    fn not_found(&self, name: &str) -> String {
        let known = self.builtin.keys().filter_map(|name| name.rsplit('.').next()).map(str::to_owned);
        match ferrible_value::nearest(name, known.chain(self.own_names())).filter(|near| near != name) {
            Some(near) => format!("{name} was not found. Did you mean '{near}'?"),
            None => format!("{name} was not found"),
        }
    }

    /// The modules outside any collection.
    fn own_names(&self) -> Vec<String> {
        let mut names = self.finder.similar_names(Kind::Module, &format!("{LEGACY}.any"));
        names.retain(|name| {
            self.finder
                .action_quietly(name)
                .is_some_and(|found| found.module.is_some_and(|module| *module.name == **name))
        });
        names
    }

    fn collections(&self) -> Vec<String> {
        let below = |folder: PathBuf| paths::list(&folder).unwrap_or_default();
        let namespaces =
            self.finder.collection_roots().into_iter().flat_map(|root| below(root.join("ansible_collections")));
        let name =
            |path: PathBuf| Some(format!("{}.{}", path.parent()?.file_name()?.to_str()?, path.file_name()?.to_str()?));
        namespaces.flat_map(below).filter_map(name).collect()
    }

    fn list(&self, wanted: &[String], files: bool) -> Result<Vec<(String, String)>> {
        let is_wanted = |collection: &str| {
            wanted.is_empty() || wanted.iter().any(|wanted| format!("{collection}.").starts_with(&format!("{wanted}.")))
        };
        let mut names: Vec<String> = self.builtin.keys().filter(|name| is_wanted(name)).cloned().collect();
        names.extend(is_wanted(LEGACY).then(|| self.own_names()).into_iter().flatten());
        for collection in self.collections().into_iter().filter(|collection| is_wanted(collection)) {
            let modules = self.finder.similar_names(Kind::Module, &format!("{collection}.any"));
            names.extend(modules.iter().map(|short| format!("{collection}.{short}")));
        }
        names.sort();
        names.dedup();

        let mut rows = Vec::new();
        for name in names {
            let found = self.finder.action_quietly(&name).and_then(|found| found.module.or(found.action));
            let about = match found.map(|plugin| plugin.code) {
                None => continue,
                Some(Code::Rust(path) | Code::File(path)) if files => path.display().to_string(),
                Some(Code::Native) if files => "built in".to_owned(),
                Some(code) => self.summary(&name, &code).unwrap_or_else(|| "UNDOCUMENTED".to_owned()),
            };
            rows.push((name, about));
        }
        Ok(rows)
    }

    fn summary(&self, name: &str, code: &Code) -> Option<String> {
        let page = match code {
            Code::Native => Page::from_sdk(name, None, self.builtin.get(name)?),
            Code::Rust(path) => {
                Page::from_sdk(name, None, &self.forge.describe(path).inspect_err(|error| notice::warn(error)).ok()?)
            }
            Code::File(path) => Page::from_file(name, path, &|_| None).ok()?,
        };
        Some(page.summary())
    }
}
