//! Every setting, under Ansible's name for it, in one file for each subject.

use crate::Info;

macro_rules! subjects {
    ($($subject:ident),* $(,)?) => {
        $(
            mod $subject;
            pub use $subject::*;
        )*

        /// Each subject's name and settings.
        pub static SUBJECTS: &[(&str, &[&Info])] = &[$((stringify!($subject), $subject::DECLARED)),*];
    };
}

subjects!(
    run,
    variables,
    inventory,
    vault,
    search,
    hosts,
    connections,
    output,
    galaxy,
    callbacks,
    routing,
    journal,
    python
);

pub fn all() -> impl Iterator<Item = &'static Info> {
    SUBJECTS.iter().flat_map(|(_, settings)| settings.iter().copied())
}

/// A base setting or, given a plugin's type and name, one of its options.
pub fn find(name: &str, plugin: Option<(&str, &str)>) -> Option<&'static Info> {
    let plugin = plugin.map(|(kind, name)| (kind, name.strip_prefix("ansible.builtin.").unwrap_or(name)));
    all().find(|info| info.option() == name && info.plugin.map(|plugin| (plugin.kind, plugin.name)) == plugin)
}
