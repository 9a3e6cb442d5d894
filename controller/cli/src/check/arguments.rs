//! The options of built-in modules, and the files that they name.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use ferrible_playbook::model::{Play, Task};
use ferrible_sdk::Spec;
use ferrible_template::{Syntax, search};
use ferrible_value::{Error, Text, Value, notice};

use super::Checker;
use crate::PAYLOADS;

const STATEMENTS: [&str; 3] = ["meta", "include_tasks", "include_role"];

/// These take any name as an option, or pass it on to whatever the host has.
const OPEN_ENDED: [&str; 6] = ["set_fact", "add_host", "package", "service", "gather_facts", "raw"];

pub(super) fn is_built_in(name: &str) -> bool {
    STATEMENTS.contains(&name) || ferrible_actions::find(name).is_some() || PAYLOADS.find(name).is_some()
}

impl Checker<'_> {
    pub(super) fn arguments(&mut self, task: &Task, play: &Play) {
        let Some(module) = task.builtin() else { return };
        self.source_file(module, task, play);
        let Some(spec) = self.spec(module).filter(|_| !OPEN_ENDED.contains(&module)) else { return };
        // `template` hands what it doesn't know to `copy`.
        let behind = if module == "template" { self.spec("copy") } else { None };
        for (key, value) in &task.args {
            let Some(name) = key.as_text().filter(|name| !name.is_template() && !name.starts_with('_')) else {
                continue;
            };
            let Some(option) = spec.find(name).or_else(|| behind.as_ref()?.find(name)) else {
                let known = spec.options.iter().filter(|option| !option.hidden).map(|option| &option.name);
                let error = Error::new(format!("'{name}' is not an option of {}.", task.action.written))
                    .at(name.origin())
                    .suggest(name, known);
                if value.as_text().is_some_and(|text| text.is_template() && text.contains("omit")) {
                    let message =
                        format!("{error} The task fails unless it is omitted. {}", error.help().unwrap_or_default());
                    notice::warn_at(message.trim_end(), name.origin());
                } else {
                    self.mistake(error);
                }
                continue;
            };
            let choices: Vec<_> = option.choices.iter().flatten().filter_map(|choice| choice.as_str()).collect();
            if let Some(word) = value
                .as_text()
                .filter(|word| is_plain_word(word) && !choices.is_empty() && !choices.contains(&word.as_str()))
            {
                let message = format!("'{word}' is not a value of '{name}', which takes: {}.", choices.join(", "));
                self.mistake(Error::new(message).at(word.origin()).suggest(word, choices));
            }
        }
    }

    fn spec(&mut self, module: &str) -> Option<Rc<Spec>> {
        let read = || {
            let of_action = ferrible_actions::find(module).and_then(|action| action.describe());
            let description = of_action.or_else(|| serde_json::from_str(PAYLOADS.find(module)?.description).ok())?;
            Spec::from_json(&description["spec"]).ok().map(Rc::new)
        };
        self.specs.entry(module.into()).or_insert_with(read).clone()
    }

    /// The file on the controller that a task reads.
    fn source_file(&mut self, module: &str, task: &Task, play: &Play) {
        let args = &task.args;
        let is_local = || {
            args.get("remote_src").is_none_or(|remote| remote.to_bool() == Some(false)) && !args.contains_key("copy")
        };
        let (folder, name) = match module {
            "template" => ("templates", args.text("src")),
            "copy" | "unarchive" if is_local() => ("files", args.text("src")),
            "include_vars" => ("vars", args.text("file").or(args.text("_raw_params"))),
            _ => return,
        };
        // An earlier task may well make a file that has an absolute path.
        let Some(name) = name.filter(|name| !name.is_template() && !name.starts_with(['/', '~'])) else { return };
        let folders: Vec<PathBuf> =
            task.search_path.iter().chain([&play.folder]).map(|folder| folder.to_path_buf()).collect();
        match search::find_file(&folders, folder, name) {
            Ok(path) if module == "template" => self.template_file(&path, task),
            Ok(_) => {}
            Err(_) => self.mistake(missing(name, &folders, folder)),
        }
    }

    fn template_file(&mut self, path: &Path, task: &Task) {
        let mut syntax = Syntax::default();
        for (name, value) in &task.args {
            let _ = syntax.set(&name.to_text(), value);
            if value.needs_rendering() && name.to_text().ends_with("_string") {
                return;
            }
        }
        self.analysis(self.templates.analyze_file(path, &syntax));
    }
}

/// Neither a template, nor anything that could be converted to one of the choices.
fn is_plain_word(text: &Text) -> bool {
    let value = Value::from(text);
    !text.is_template()
        && !text.is_empty()
        && !text.contains(',')
        && value.to_bool().is_none()
        && value.to_float().is_none()
}

fn missing(name: &Text, folders: &[PathBuf], subfolder: &str) -> Error {
    let nearby = folders.iter().flat_map(|folder| std::fs::read_dir(folder.join(subfolder))).flatten().flatten();
    let names = nearby.filter_map(|entry| entry.file_name().into_string().ok());
    Error::new(format!("Could not find '{name}' under {subfolder}/, or beside the task."))
        .at(name.origin())
        .suggest(name, names)
}
