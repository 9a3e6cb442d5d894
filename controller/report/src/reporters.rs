//! Choosing a run's reporters, and passing each event to them all.

use std::path::PathBuf;
use std::sync::Arc;

use ferrible_config::{Config, settings};
use ferrible_events::{Event, Reporter};
use ferrible_value::{Error, Result};

use crate::digest::Digest;
use crate::event_log::EventLog;
use crate::live::{Live, Streamed};
use crate::page::Page;
use crate::{Screen, Stream, callbacks};

/// What the command line asks of the output.
#[derive(Default)]
pub struct Wishes {
    /// The callback for standard output.
    pub stdout: String,
    /// Whether `callbacks_enabled` counts.
    pub uses_configured: bool,
    pub check: bool,
    /// What an extra variable says of `display_skipped_hosts`.
    pub shows_skipped: Option<bool>,
    pub tree: Option<PathBuf>,
    pub stream: bool,
    pub events: Option<PathBuf>,
    pub report: Option<PathBuf>,
}

/// Finds a callback that is not built in. The flag says whether it is wanted for standard output.
pub type Foreign<'a> = &'a dyn Fn(&str, bool) -> Result<Option<Box<dyn Reporter>>>;

pub struct Reporters {
    screen: Arc<Screen>,
    all: Vec<Box<dyn Reporter>>,
    /// Only the default callback and its companions on the terminal are at work.
    is_plain: bool,
}

impl Reporters {
    pub fn new(screen: Arc<Screen>, config: &Arc<Config>, wishes: &Wishes, foreign: Foreign) -> Result<Reporters> {
        let main = callbacks::for_stdout(&wishes.stdout, &screen, config, wishes);
        let main = main.map_or_else(|| foreign(&wishes.stdout, true), |main| Ok(Some(main)))?;
        let unknown = || {
            Error::new(format!("Could not load '{}' callback plugin.", wishes.stdout))
                .suggest(&wishes.stdout, ["default", "minimal", "oneline", "json"])
        };
        let mut all = vec![main.ok_or_else(unknown)?];

        // Other callbacks write for programs, which would stumble over extra lines.
        let style = callbacks::short_name(&wishes.stdout);
        let is_for_people = matches!(style, "default" | "yaml" | "minimal" | "oneline");
        if is_for_people && screen.is_live() && config.get(&settings::LIVE_PROGRESS) {
            all.insert(0, Box::new(Live::start(screen.clone())));
            if matches!(style, "default" | "yaml") {
                all.push(Box::new(Digest::new(screen.clone())));
            }
        }
        if wishes.stream {
            all.push(Box::new(Streamed {
                screen: screen.clone(),
                stream: if is_for_people { Stream::Out } else { Stream::Err },
            }));
        }
        let on_terminal = all.len();
        if let Some(path) = &wishes.events {
            all.push(Box::new(EventLog::create(path)?));
        }
        if let Some(path) = &wishes.report {
            all.push(Box::new(Page::create(path, config)?));
        }

        for name in config.get(&settings::CALLBACKS_ENABLED).iter().filter(|_| wishes.uses_configured) {
            match callbacks::additional(name, &screen, config)? {
                Some(reporter) => all.push(reporter),
                // As in Ansible, only one callback owns standard output.
                None if callbacks::for_stdout(name, &screen, config, wishes).is_some() => {}
                None => match foreign(name, false)? {
                    Some(reporter) => all.push(reporter),
                    None => screen.warn(format!("Skipping callback plugin '{name}', unable to load.")),
                },
            }
        }
        if let Some(folder) = &wishes.tree {
            all.push(Box::new(callbacks::Tree(folder.clone())));
        }
        Ok(Reporters { screen, is_plain: style == "default" && all.len() == on_terminal, all })
    }

    pub fn add(&mut self, reporter: Box<dyn Reporter>) {
        self.all.push(reporter);
        self.is_plain = false;
    }
}

impl Reporter for Reporters {
    fn reads_every_line(&self) -> bool {
        self.all.iter().any(|reporter| reporter.reads_every_line())
    }

    fn reads_whole_results(&self) -> bool {
        !self.is_plain
    }

    fn report(&mut self, event: &Event) {
        if let Event::Message(text) = event {
            self.screen.print(text);
        }
        self.all.iter_mut().for_each(|reporter| reporter.report(event));
    }

    fn flush(&mut self) {
        self.all.iter_mut().for_each(|reporter| reporter.flush());
        self.screen.flush();
    }
}
