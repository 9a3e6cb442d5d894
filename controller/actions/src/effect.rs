use ferrible_value::{Map, Text};

/// A change to the run that an action asks for. A module's result can cause `Facts` and nothing else.
#[derive(Clone)]
pub enum Effect {
    Facts(Map),
    /// `set_fact`.
    Assign(Map),
    /// `include_vars`.
    Include(Map),
    AddHost {
        name: Text,
        groups: Vec<Text>,
        vars: Map,
    },
    GroupBy {
        group: Text,
        parents: Vec<Text>,
    },
    Stats {
        data: Map,
        per_host: bool,
        aggregate: bool,
    },
}

/// When a result's data is printed.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Shown {
    #[default]
    WhenVerbose,
    Always,
    Never,
    /// It holds secrets, so reporters get it as under `no_log`.
    Censored,
}
