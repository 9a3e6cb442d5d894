//! Python action plugins.

use ferrible_template::Templar;
use ferrible_value::{Error, Map, Result, Text, Value, map};

use super::{PythonPlugins, wire};
use crate::Installation;

/// What an action plugin is told. The maps hold attributes, under ansible-core's names for them.
pub struct ActionRequest<'a> {
    pub name: &'a str,
    pub task: Map,
    pub play_context: Map,
    pub role: Option<Map>,
}

/// A module or built-in action that the plugin wants run.
pub struct Errand {
    pub kind: ErrandKind,
    pub name: Text,
    pub args: Map,
    /// What the plugin has set on top of the task's variables.
    pub variables: Map,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ErrandKind {
    Module,
    AsyncModule,
    /// The connection's own work, such as a command or a transfer, which check mode doesn't stop.
    Chore,
}

impl PythonPlugins {
    pub fn run_action(
        &self,
        request: ActionRequest,
        templar: &Templar,
        run: &dyn Fn(Errand) -> Result<Map>,
    ) -> Result<Map> {
        Installation::find(&self.config)?;
        let request = map! {
            "do" => "action",
            "name" => request.name,
            "task" => wire::encode(&request.task.into())?,
            "play_context" => wire::encode(&request.play_context.into())?,
            "search_path" => templar.search_path().iter().map(|folder| folder.as_path()).collect::<Value>(),
            "role" => request.role,
        };
        // An unreachable host or a timeout must end the task as that, whatever the plugin makes of it.
        let fatal = std::cell::OnceCell::new();
        let answer = |question: &Map| {
            let kind = match question.text("ask")?.as_str() {
                "module" => ErrandKind::Module,
                "async_module" => ErrandKind::AsyncModule,
                "chore" => ErrandKind::Chore,
                _ => return None,
            };
            let result = errand(kind, question).and_then(run).and_then(|result| wire::encode(&result.into()));
            Some(result.inspect_err(|error| drop(is_fatal(error).then(|| fatal.set(error.clone())))))
        };
        let result = self.request(request, templar.scope(), &answer);
        decode_map(Some(&fatal.into_inner().map_or(result, Err)?))
    }
}

fn is_fatal(error: &Error) -> bool {
    use ferrible_value::ErrorKind::{Interrupted, TimedOut, Unreachable};
    matches!(error.kind(), Unreachable | TimedOut | Interrupted)
}

fn errand(kind: ErrandKind, question: &Map) -> Result<Errand> {
    let name = question.text("name").cloned().unwrap_or_default();
    Ok(Errand {
        kind,
        name,
        args: decode_map(question.get("args"))?,
        variables: decode_map(question.get("variables"))?,
    })
}

fn decode_map(data: Option<&Value>) -> Result<Map> {
    // Copying turns tuples into lists.
    match wire::decode(data.unwrap_or(&Value::None))?.map_text(&Text::clone) {
        Value::Map(map) => Ok(map),
        other => Err(Error::new(format_args!("The action plugin gave a {}, not a dictionary.", other.type_name()))),
    }
}
