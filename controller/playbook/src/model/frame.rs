//! What a task inherits from the play, roles, blocks and includes around it.

use std::sync::Arc;

use ferrible_value::{Map, Value};

macro_rules! keywords {
    ($($variant:ident $name:literal),* $(,)?) => {
        /// The keywords that pass from the outside in.
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum Keyword { $($variant),* }

        impl Keyword {
            pub const ALL: &[Keyword] = &[$(Keyword::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Keyword::$variant => $name),* }
            }
        }
    };
}

keywords! {
    AnyErrorsFatal "any_errors_fatal", Become "become", BecomeExe "become_exe", BecomeFlags "become_flags",
    BecomeMethod "become_method", BecomeUser "become_user", CheckMode "check_mode", Collections "collections",
    Connection "connection", Debugger "debugger", DelegateFacts "delegate_facts", DelegateTo "delegate_to",
    Diff "diff", Environment "environment", IgnoreErrors "ignore_errors", IgnoreUnreachable "ignore_unreachable",
    ModuleDefaults "module_defaults", NoLog "no_log", Notify "notify", Port "port", RemoteUser "remote_user",
    RunOnce "run_once", Tags "tags", Throttle "throttle", Timeout "timeout", When "when",
}

/// One level of nesting. A dynamic include passes on its variables and its `apply`, but none of its own keywords, so
/// what it includes hangs from the frame around the include.
#[derive(Default)]
pub struct Frame {
    parent: Option<Arc<Frame>>,
    own: Vec<(Keyword, Value)>,
    /// A bit for each keyword that is set here or further out, so that asking for an unset one costs nothing.
    present: u32,
    /// The `vars` of blocks, imports, includes and the task itself, weakest first. Not the play's or a role's.
    pub vars: Vec<Map>,
    /// The parameters of the includes around it, and their loop variables, weakest first. They beat `set_fact`.
    pub params: Vec<Map>,
}

impl Frame {
    pub fn new(parent: Option<&Arc<Frame>>, own: Vec<(Keyword, Value)>) -> Frame {
        let inherited = parent.map_or(0, |parent| parent.present);
        Frame {
            present: own.iter().fold(inherited, |bits, (keyword, _)| bits | 1 << *keyword as u32),
            own,
            vars: parent.map(|parent| parent.vars.clone()).unwrap_or_default(),
            params: parent.map(|parent| parent.params.clone()).unwrap_or_default(),
            parent: parent.cloned(),
        }
    }

    pub fn parent(&self) -> Option<&Arc<Frame>> {
        self.parent.as_ref()
    }

    pub fn has(&self, keyword: Keyword) -> bool {
        self.present & 1 << keyword as u32 != 0
    }

    /// Each value given for the keyword, nearest first. One that renders to `omit` gives way to the next.
    pub fn nearest(&self, keyword: Keyword) -> impl Iterator<Item = &Value> {
        std::iter::successors(Some(self), |frame| frame.parent.as_deref())
            .take_while(move |frame| frame.has(keyword))
            .filter_map(move |frame| frame.own.iter().find(|(own, _)| *own == keyword).map(|(_, value)| value))
    }

    /// For the keywords that add up (`when`, `tags`, `environment`, `module_defaults`): every item, outermost first.
    pub fn gathered(&self, keyword: Keyword) -> Vec<&Value> {
        let levels: Vec<_> = self.nearest(keyword).collect();
        levels.into_iter().rev().flat_map(Value::as_items).collect()
    }
}
