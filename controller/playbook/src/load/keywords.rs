//! Which keywords each part of a playbook takes, and the checks on those that they share.

use std::sync::LazyLock;

use ferrible_config::settings;
use ferrible_value::{Error, Map, Result, Text, Value, notice};
use foldhash::HashMap;

use super::{Project, class_of};
use crate::model::Keyword;
use crate::names::{validate_variable_name, warn_if_reserved};

const PLAY: &str = "hosts gather_facts gather_subset gather_timeout fact_path vars_files vars_prompt \
    validate_argspec roles handlers pre_tasks tasks post_tasks force_handlers max_fail_percentage serial strategy \
    order";
const TASK: &str = "action local_action args async async_val poll changed_when failed_when until retries delay \
    loop loop_with loop_control register";
const BLOCK: &str = "block rescue always";
const ROLE_META: &str = "allow_duplicates dependencies galaxy_info argument_specs";
const LOOP_CONTROL: &str = "loop_var index_var label pause extended extended_allitems break_when";

/// An include passes nothing on, so it takes only what concerns the including itself.
const INCLUDE: &str = "action args collections debugger ignore_errors loop loop_control loop_with name no_log \
    register run_once tags timeout vars when listen";

const TEXT_ONLY: &str = "name connection remote_user become_method become_user become_flags become_exe delegate_to \
    strategy order fact_path loop_var index_var";
const DEBUGGER_MODES: [&str; 5] = ["always", "on_failed", "on_unreachable", "on_skipped", "never"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Play,
    PlaybookInclude,
    RoleInclude,
    RoleMetadata,
    Block,
    Task,
    Handler,
    LoopControl,
}

impl Part {
    const ALL: [Part; 8] = [
        Part::Play,
        Part::Block,
        Part::Task,
        Part::Handler,
        Part::RoleInclude,
        Part::RoleMetadata,
        Part::PlaybookInclude,
        Part::LoopControl,
    ];

    fn name(self) -> &'static str {
        match self {
            Part::Play => "Play",
            Part::PlaybookInclude => "PlaybookInclude",
            Part::RoleInclude => "RoleInclude",
            Part::RoleMetadata => "RoleMetadata",
            Part::Block => "Block",
            Part::Task => "Task",
            Part::Handler => "Handler",
            Part::LoopControl => "LoopControl",
        }
    }

    fn passes_on(self, keyword: Keyword) -> bool {
        use Keyword::{Collections, DelegateFacts, DelegateTo, Notify, Tags, When};
        match self {
            Part::Play => !matches!(keyword, When | Notify | DelegateTo | DelegateFacts),
            Part::PlaybookInclude => !matches!(keyword, Collections | Notify | DelegateTo | DelegateFacts),
            Part::RoleInclude => keyword != Notify,
            Part::RoleMetadata => !matches!(keyword, When | Tags | Notify | DelegateTo | DelegateFacts),
            Part::Block | Part::Task | Part::Handler => true,
            Part::LoopControl => false,
        }
    }

    pub fn keywords(self) -> impl Iterator<Item = &'static str> {
        let own = match self {
            Part::Play => PLAY,
            Part::PlaybookInclude => "import_playbook",
            Part::RoleInclude => "role",
            Part::RoleMetadata => ROLE_META,
            Part::Block => BLOCK,
            Part::Task | Part::Handler => TASK,
            Part::LoopControl => LOOP_CONTROL,
        };
        let general = ["name", "vars"].into_iter().filter(move |_| self != Part::LoopControl);
        let passed_on =
            Keyword::ALL.iter().filter(move |keyword| self.passes_on(**keyword)).map(|keyword| keyword.name());
        general.chain(passed_on).chain(own.split(' ')).chain((self == Part::Handler).then_some("listen"))
    }

    pub fn takes(self, key: &Value) -> bool {
        usage(key).is_some_and(|usage| usage.parts.contains(&self))
    }

    /// Refuses a key that is no keyword here, and a list or mapping where text belongs.
    pub fn check(self, written: &Map) -> Result<()> {
        for (key, value) in written {
            if !self.takes(key) {
                return Err(invalid(key, self.name(), self.keywords()).at(written.origin()));
            }
            if matches!(value, Value::List(_) | Value::Map(_)) && usage(key).is_some_and(|usage| usage.is_text) {
                let class = class_of(value);
                let message = format!(
                    "The field '{key}' is supposed to be a string type, however the incoming data structure is a {class}"
                );
                return Err(Error::parse(message).at(value.origin()));
            }
        }
        Ok(())
    }
}

/// Where a keyword may stand, and what it holds.
struct Usage {
    /// In the order of `Part::ALL`.
    parts: Vec<Part>,
    inherited: Option<Keyword>,
    suits_includes: bool,
    is_text: bool,
}

static USAGES: LazyLock<HashMap<&str, Usage>> = LazyLock::new(|| {
    let mut usages = HashMap::default();
    for (part, name) in Part::ALL.into_iter().flat_map(|part| part.keywords().map(move |name| (part, name))) {
        let is_in = |list: &str| list.split(' ').any(|listed| listed == name);
        let usage = usages.entry(name).or_insert_with(|| Usage {
            parts: Vec::new(),
            inherited: Keyword::ALL.iter().copied().find(|keyword| keyword.name() == name),
            suits_includes: is_in(INCLUDE),
            is_text: is_in(TEXT_ONLY),
        });
        usage.parts.push(part);
    }
    usages
});

fn usage(key: &Value) -> Option<&'static Usage> {
    USAGES.get(key.as_str()?)
}

fn invalid(key: &Value, part: &str, keywords: impl Iterator<Item = &'static str>) -> Error {
    Error::parse(format!("'{key}' is not a valid attribute for a {part}"))
        .at(key.origin())
        .suggest(&key.to_text(), keywords)
}

/// Whether a play, block or task has a keyword of this name.
pub(crate) fn is_keyword(name: &str) -> bool {
    USAGES.get(name).is_some_and(|usage| matches!(usage.parts[0], Part::Play | Part::Block | Part::Task))
}

/// What a part of a playbook passes on to the tasks inside it.
#[derive(Clone, Default)]
pub(super) struct Common {
    pub keywords: Vec<(Keyword, Value)>,
    pub vars: Map,
    pub collections: Option<Vec<Text>>,
}

impl Common {
    pub fn get(&self, keyword: Keyword) -> Option<&Value> {
        self.keywords.iter().find(|(own, _)| *own == keyword).map(|(_, value)| value)
    }
}

impl Project {
    pub(super) fn read_common(&self, part: Part, written: &Map) -> Result<Common> {
        part.check(written)?;
        let mut common = Common::default();
        for (key, value) in written {
            let at_key = |error: Error| error.at(value.origin()).at(key.origin());
            if *key == "vars" {
                common.vars = read_vars(part, value).map_err(at_key)?;
            }
            let Some(keyword) = usage(key).and_then(|usage| usage.inherited) else { continue };
            let value = match keyword {
                Keyword::Collections => {
                    common.collections = Some(texts("collections", value).map_err(at_key)?);
                    continue;
                }
                Keyword::Tags => read_tags(value),
                Keyword::ModuleDefaults => self.read_module_defaults(value),
                Keyword::Debugger => read_debugger(value),
                Keyword::When | Keyword::Environment => {
                    Ok(value.as_items().iter().filter(|item| !item.is_none()).collect())
                }
                _ => Ok(value.clone()),
            };
            common.keywords.push((keyword, value.map_err(at_key)?));
        }
        Ok(common)
    }

    /// Takes out of a task the keys that `is_valid` refuses, where `invalid_task_attribute_failed` allows that.
    pub(super) fn drop_invalid(&self, written: &mut Map, part: &str, is_valid: impl Fn(&Value) -> bool) -> Result<()> {
        for key in written.keys().filter(|key| !is_valid(key)).cloned().collect::<Vec<_>>() {
            if self.config.get(&settings::INVALID_TASK_ATTRIBUTE_FAILED) {
                let error = invalid(&key, part, std::iter::empty());
                return Err(match key.as_str().and_then(|key| key.strip_prefix("with_")) {
                    Some(lookup) => {
                        let lookups = self.finder.similar_names(crate::find::Kind::Lookup, lookup);
                        error.suggest(&key.to_text(), lookups.iter().map(|name| format!("with_{name}")))
                    }
                    None if Part::Block.takes(&key) => {
                        error.with_help("Put it under `apply`, or on a block around the include.")
                    }
                    None => error,
                });
            }
            notice::warn(format!("Ignoring invalid attribute: {key}"));
            written.remove(&key);
        }
        Ok(())
    }
}

pub(super) fn include_takes(key: &Value) -> bool {
    usage(key).is_some_and(|usage| usage.suits_includes)
}

fn read_vars(part: Part, value: &Value) -> Result<Map> {
    match value {
        Value::None => Ok(Map::new()),
        Value::Map(vars) => {
            vars.keys().try_for_each(validate_variable_name)?;
            warn_if_reserved(vars);
            Ok(vars.clone())
        }
        _ => Err(Error::parse(format!("Vars in a {} must be specified as a dictionary.", part.name()))),
    }
}

fn read_tags(value: &Value) -> Result<Value> {
    let tags: Value = match value {
        Value::List(_) => value.clone(),
        Value::Str(text) => text.split(',').map(|tag| text.piece(tag.trim())).collect(),
        _ => return Err(Error::new("tags must be specified as a list")),
    };
    let is_reserved = |tag: &&Value| matches!(tag.as_str(), Some("all" | "tagged" | "untagged"));
    let reserved: Value = tags.as_items().iter().filter(is_reserved).collect();
    if reserved.is_truthy() {
        let message = format!("Found reserved tagnames in tags: {reserved}. They have their own meaning to --tags.");
        notice::warn_at(message, value.origin());
    }
    Ok(tags)
}

fn read_debugger(value: &Value) -> Result<Value> {
    if !value.is_truthy() || value.needs_rendering() || DEBUGGER_MODES.iter().any(|mode| value == mode) {
        return Ok(value.clone());
    }
    Err(Error::parse(format!(
        "'{value}' is not a valid value for debugger. Must be one of {}",
        DEBUGGER_MODES.join(", ")
    )))
}

/// A keyword that holds a name or a list of them.
pub(super) fn texts(keyword: &str, value: &Value) -> Result<Vec<Text>> {
    let text = |item: &Value| {
        item.as_text().cloned().ok_or_else(|| {
            let message = format!("Keyword '{keyword}' items must be of type 'str', not '{}'.", item.type_name());
            Error::parse(message).at(item.origin()).at(value.origin())
        })
    };
    value.as_items().iter().map(text).collect()
}
