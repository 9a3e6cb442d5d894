use ferrible_value::{Map, Origin, Text, Value};

/// Ansible's levels of precedence, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Level {
    RoleDefaults,
    InventoryGroup,
    InventoryGroupVars,
    PlaybookGroupVars,
    InventoryHost,
    InventoryHostVars,
    PlaybookHostVars,
    Facts,
    PlayVars,
    VarsFiles,
    RoleVars,
    TaskVars,
    IncludeVars,
    SetFact,
    Params,
    ExtraVars,
    Magic,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Level::RoleDefaults => "role defaults",
            Level::InventoryGroup => "inventory group variables",
            Level::InventoryGroupVars => "inventory group_vars",
            Level::PlaybookGroupVars => "playbook group_vars",
            Level::InventoryHost => "inventory host variables",
            Level::InventoryHostVars => "inventory host_vars",
            Level::PlaybookHostVars => "playbook host_vars",
            Level::Facts => "facts",
            Level::PlayVars => "play vars",
            Level::VarsFiles => "vars_files",
            Level::RoleVars => "role vars",
            Level::TaskVars => "block and task vars",
            Level::IncludeVars => "include_vars",
            Level::SetFact => "set_fact and register",
            Level::Params => "role and include parameters",
            Level::ExtraVars => "extra vars",
            Level::Magic => "magic variables",
        }
    }
}

#[derive(Clone)]
pub struct Layer {
    pub level: Level,
    pub vars: Map,
}

/// The variables that a play and a task bring, the same for every host. Weakest first.
#[derive(Clone, Default)]
pub struct Layers(Vec<Layer>);

impl Layers {
    /// Among maps of one level, a later one is stronger.
    pub fn add<'a>(&mut self, level: Level, maps: impl IntoIterator<Item = &'a Map>) {
        let position = self.0.partition_point(|layer| layer.level <= level);
        let added = maps.into_iter().filter(|vars| !vars.is_empty()).map(|vars| Layer { level, vars: vars.clone() });
        self.0.splice(position..position, added);
    }

    /// Those from `weakest` up to, but not including, `limit`.
    pub(crate) fn between(&self, weakest: Level, limit: Option<Level>) -> &[Layer] {
        let start = self.0.partition_point(|layer| layer.level < weakest);
        let end = limit.map_or(self.0.len(), |limit| self.0.partition_point(|layer| layer.level < limit));
        &self.0[start..end]
    }
}

/// One place that gives a variable a value.
pub struct Definition {
    pub level: Level,
    /// The group or host that it is set for, where the level is an inventory's.
    pub subject: Option<Text>,
    pub origin: Option<Origin>,
    /// Not rendered.
    pub value: Value,
}
