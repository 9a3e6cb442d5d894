//! A task's result as text.

use ferrible_config::{Config, settings};
use ferrible_events::{Status, TaskResult};
use ferrible_value::notice::{self, Level, Notice};
use ferrible_value::{Error, Map, Origin, Value, json, yaml};

use crate::callbacks::short_name;
use crate::{Screen, Stream};

/// What a result holds for the engine and the reporter, rather than for the reader.
const NEVER_SHOWN: [&str; 5] = ["failed", "skipped", "exception", "warnings", "deprecations"];
const SHOWN_AT_VVV: [&str; 2] = ["invocation", "diff"];
const HIDDEN_BY_DEBUG: [&str; 6] =
    ["changed", "invocation", "skip_reason", "ansible_loop_var", "ansible_index_var", "ansible_loop"];

/// The `callback_result_*` settings.
#[derive(Clone)]
pub(crate) struct Format {
    pub is_yaml: bool,
    pretty: Option<bool>,
    indent: usize,
    yaml_width: i64,
    /// Whether a `debug` task shows only what it was asked to.
    trims_debug: bool,
}

impl Format {
    pub fn new(config: &Config, screen: &Screen) -> Format {
        Format {
            trims_debug: true,
            is_yaml: config.get(&settings::CALLBACK_RESULT_FORMAT) == "yaml",
            pretty: config.get(&settings::CALLBACK_FORMAT_PRETTY),
            indent: config.get(&settings::CALLBACK_RESULT_INDENTATION).clamp(0, 80) as usize,
            yaml_width: match config.get(&settings::CALLBACK_YAML_LINE_WIDTH).as_str() {
                "no-break" => -1,
                "terminal-width" => screen.columns() as i64,
                _ => yaml::Style::default().width,
            },
        }
    }

    /// For the callbacks that have no such settings.
    pub fn json() -> Format {
        Format { is_yaml: false, pretty: None, indent: 4, yaml_width: -1, trims_debug: false }
    }

    /// `indent` is what the callback asks for, if anything.
    pub fn result(&self, result: &TaskResult, indent: Option<usize>) -> String {
        let is_laid_out = self.pretty.unwrap_or(self.is_yaml) || result.always_shown || notice::verbosity() > 2;
        self.data(
            shown_data(result, self.trims_debug),
            indent.filter(|indent| *indent > 0 || !is_laid_out).or(is_laid_out.then_some(self.indent)),
        )
    }

    pub fn data(&self, mut data: Map, indent: Option<usize>) -> String {
        let indent = indent.filter(|_| self.pretty != Some(false));
        if !self.is_yaml {
            return as_json(&data.into(), indent);
        }
        if self.pretty != Some(false) {
            for (whole, lines) in [("stdout", "stdout_lines"), ("stderr", "stderr_lines")] {
                if data.contains_key(whole) && data.contains_key(lines) {
                    data.insert(lines, "<omitted>");
                }
            }
        }
        format!("\n{}", self.yaml(&data.into(), indent))
    }

    /// One side of a diff that is data rather than text.
    pub fn diff_side(&self, side: &Value) -> String {
        if self.is_yaml {
            return self.yaml(side, Some(self.indent)) + "\n";
        }
        let style = json::Style { indent: Some(self.indent), sort_keys: true, ..json::Style::default() };
        json::dump(side, &style).unwrap_or_else(|_| side.to_string()) + "\n"
    }

    fn yaml(&self, value: &Value, indent: Option<usize>) -> String {
        // A block can't hold tabs or trailing blanks, and reading it matters more here than they do.
        let as_block = |text: &str| {
            text.trim_end().lines().map(|line| expand_tabs(line.trim_end())).collect::<Vec<_>>().join("\n")
        };
        let is_lossy = self.pretty != Some(false);
        let value =
            value.map_text(&|text| if is_lossy && text.contains('\n') { as_block(text).into() } else { text.clone() });
        let style =
            yaml::Style { indent: indent.unwrap_or(2), width: self.yaml_width, readable: true, ..yaml::Style::block() };
        let text = yaml::dump(&value, &style).unwrap_or_else(|_| format!("{value}\n"));
        let margin = " ".repeat(indent.unwrap_or(4));
        text.split_inclusive('\n').flat_map(|line| [if line == "\n" { "" } else { &margin }, line]).collect()
    }
}

fn expand_tabs(line: &str) -> String {
    let mut pieces = line.split('\t');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| format!("{text}{:width$}{piece}", "", width = 8 - text.chars().count() % 8))
}

/// Keys that can't be compared stay in their order, and what JSON can't hold is shown as Python prints it.
pub(crate) fn as_json(value: &Value, indent: Option<usize>) -> String {
    let dump = |sort_keys| {
        json::dump(value, &json::Style { indent, sort_keys, ensure_ascii: false, ..json::Style::default() })
    };
    dump(true).or_else(|_| dump(false)).unwrap_or_else(|_| Value::from(value.to_string()).to_string())
}

pub(crate) fn shown_data(result: &TaskResult, trims_debug: bool) -> Map {
    let is_debug = trims_debug && short_name(&result.task.action) == "debug";
    let only_message = is_debug && result.data.contains_key("msg");
    let is_hidden = |key: &str| {
        NEVER_SHOWN.contains(&key)
            || key.starts_with("_ansible_")
            || notice::verbosity() < 3 && SHOWN_AT_VVV.contains(&key)
            || is_debug && HIDDEN_BY_DEBUG.contains(&key)
            || only_message && key != "msg"
    };
    result.data.iter().filter(|(key, _)| !key.as_str().is_some_and(is_hidden)).collect()
}

/// `host`, or `host -> delegate`.
pub(crate) fn host_label(result: &TaskResult) -> String {
    match &result.delegate {
        Some(delegate) => format!("{} -> {delegate}", result.host),
        None => result.host.to_string(),
    }
}

pub(crate) fn item_label(result: &TaskResult) -> String {
    if result.no_log { "(censored due to no_log)".into() } else { result.item.clone().unwrap_or_default().to_string() }
}

/// `file:line`, as Ansible names a task's place.
pub(crate) fn task_path(origin: Option<Origin>) -> Option<String> {
    origin.and_then(|origin| Some(format!("{}:{}", origin.source.path()?.display(), origin.line.max(1))))
}

/// Whether this sums up a loop whose items had results of their own.
pub(crate) fn is_loop_summary(result: &TaskResult) -> bool {
    result.task.is_loop && result.item.is_none() && (result.data.contains_key("results") || result.no_log)
}

/// Shows the warnings that came with a result, and then the cause of a failure.
pub fn show_notices(screen: &Screen, result: &TaskResult, error_stream: Stream) {
    let listed = |key| result.data.get(key).map(Value::as_items).unwrap_or_default();
    listed("warnings").iter().for_each(|warning| screen.warn(warning));
    for deprecation in listed("deprecations") {
        let field = |key| deprecation.get(key).filter(|value| value.is_truthy());
        let owner = match field("collection_name") {
            Some(name) if *name != "ansible.builtin" => format!("collection '{name}'"),
            _ => "ansible-core".into(),
        };
        let when = field("date")
            .map(|date| format!("in a release after {date}"))
            .or(field("version").map(|version| format!("version {version}")));
        let level = Level::Deprecation { removal: when.map(|when| format!("{owner} {when}")) };
        screen.notice(&Notice { level, message: field("msg").unwrap_or(deprecation).to_string(), origin: None });
    }
    if let Some(error) = cause(result) {
        screen.error(error_stream, &error);
    }
}

pub(crate) fn cause(result: &TaskResult) -> Option<Error> {
    if !matches!(result.status, Status::Failed | Status::Unreachable) || is_loop_summary(result) {
        return None;
    }
    let reported = || {
        let message = result.data.get("msg").filter(|message| message.is_truthy())?.to_string();
        Some(Error::new(if message.starts_with("Task failed") {
            message
        } else {
            format!("Task failed: Module failed: {message}")
        }))
    };
    Some(result.error.clone().or_else(reported)?.at(result.task.origin))
}
