//! What a check has found, and how it is shown.

use std::collections::{BTreeMap, HashSet};

use ferrible_report::{Color, Screen, Stream};
use ferrible_value::{Error, Origin, Text, notice};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Python,
    /// A module of Ansible's own that ferrible lacks.
    Missing,
    /// A name that only a host's variables can settle.
    Unknown,
}

#[derive(Default)]
pub struct Findings {
    pub mistakes: Vec<Error>,
    /// Each counts once, however many plays use it.
    pub tasks: usize,
    pub not_native: HashSet<Origin>,
    /// The places that use each thing, by the kind of thing and its name.
    pub needs: BTreeMap<(Need, String, Text), Vec<Origin>>,
}

impl Findings {
    pub fn show(&self, screen: &Screen) {
        self.mistakes.iter().for_each(|mistake| screen.error(Stream::Out, mistake));
        self.show_needs(Need::Python, "These need Python:", screen);
        self.show_needs(Need::Missing, "These are not built into ferrible:", screen);
        self.show_needs(Need::Unknown, "These were not followed, since they depend on variables:", screen);

        let others = self.not_native.len();
        let share =
            if others == 0 { "all native".into() } else { format!("{} native and {others} not", self.tasks - others) };
        let color = if self.mistakes.is_empty() { Color::Ok } else { Color::Error };
        screen.show(
            Stream::Out,
            &format!("{}; {}, {share}.", counted(self.mistakes.len(), "error"), counted(self.tasks, "task")),
            color,
        );
    }

    /// With the first place of each, or under `-v` with every place.
    fn show_needs(&self, wanted: Need, heading: &str, screen: &Screen) {
        let entries: Vec<_> = self.needs.iter().filter(|((need, ..), _)| *need == wanted).collect();
        if entries.is_empty() {
            return;
        }
        screen.print(heading);
        for ((_, kind, name), places) in entries {
            screen.print(&format!("  {kind} {} ({})", name.trim().replace('\n', " "), counted(places.len(), "use")));
            let shown = if notice::verbosity() > 0 { places.len() } else { 1 };
            places.iter().take(shown).for_each(|place| screen.show(Stream::Out, &format!("    {place}"), Color::Debug));
        }
        screen.print("");
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
