//! `--report`: a run as one page that needs nothing else, and runs no script.

mod html;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use ferrible_config::Config;
use ferrible_events::{Event, PlayInfo, Reporter, Stats, Status, TaskInfo, TaskResult};
use ferrible_value::{Result, Text};
use foldhash::HashMap;
use indexmap::IndexMap;

use crate::live::fit;
use crate::results::{Format, as_json, cause, is_loop_summary, item_label, shown_data};
use crate::{callbacks, diff, digest, errors, files};

/// Written when dropped, so that a run which stops on an error has its page too.
pub(crate) struct Page {
    path: PathBuf,
    diff_context: usize,
    began: chrono::DateTime<chrono::Local>,
    clock: Instant,
    playbooks: Vec<String>,
    plays: Vec<Play>,
    failures: Vec<Detail>,
    diffs: Vec<Detail>,
    errors: Vec<String>,
    stats: Arc<Stats>,
}

struct Play {
    info: Arc<PlayInfo>,
    rows: Vec<Row>,
    /// The latest row of each task.
    row_of: HashMap<u64, usize>,
}

struct Row {
    task: Arc<TaskInfo>,
    /// Since the start of the run.
    from: Duration,
    until: Duration,
    cells: IndexMap<Text, Cell>,
}

#[derive(Default)]
struct Cell {
    /// `None` while the task runs.
    status: Option<Status>,
    ignored: bool,
    elapsed: Duration,
    /// The anchor of its failure, or else of its first diff.
    link: Option<String>,
}

struct Detail {
    anchor: String,
    title: String,
    body: Vec<diff::Piece>,
}

impl Page {
    pub fn create(path: &Path, config: &Config) -> Result<Page> {
        // Now, so that a wrong path is known before the run rather than after it.
        files::create(path)?;
        Ok(Page {
            path: path.to_owned(),
            diff_context: callbacks::diff_context(config),
            began: chrono::Local::now(),
            clock: Instant::now(),
            playbooks: Vec::new(),
            plays: Vec::new(),
            failures: Vec::new(),
            diffs: Vec::new(),
            errors: Vec::new(),
            stats: Arc::default(),
        })
    }

    fn start(&mut self, task: &Arc<TaskInfo>) {
        let now = self.clock.elapsed();
        // Out of lockstep a task starts once for each host, in the one row.
        if let Some(play) =
            self.plays.last_mut().filter(|play| play.info.lockstep || !play.row_of.contains_key(&task.id))
        {
            play.row_of.insert(task.id, play.rows.len());
            play.rows.push(Row { task: task.clone(), from: now, until: now, cells: IndexMap::new() });
        }
    }

    fn cell(&mut self, result: &TaskResult) -> Option<&mut Cell> {
        let play = self.plays.last_mut()?;
        let row = &mut play.rows[*play.row_of.get(&result.task.id)?];
        row.until = self.clock.elapsed();
        Some(row.cells.entry(result.host.clone()).or_default())
    }

    fn add_failure(&mut self, result: &TaskResult) {
        let anchor = format!("failure-{}", self.failures.len() + 1);
        let cause = cause(result).map(|error| errors::describe(&error) + "\n\n").unwrap_or_default();
        let body =
            vec![(cause, Some(crate::Color::Error)), (as_json(&shown_data(result, false).into(), Some(2)), None)];
        self.failures.push(Detail {
            anchor: anchor.clone(),
            title: format!("{}. {}", title(result), fit(&digest::message(result), 200)),
            body,
        });
        if let Some(cell) = self.cell(result) {
            cell.link = Some(anchor);
        }
    }

    fn add_diff(&mut self, result: &TaskResult) {
        let body = diff::pieces(&result.data, &Format::json(), self.diff_context);
        if body.is_empty() || !result.data.flag("changed") {
            return;
        }
        let anchor = format!("diff-{}", self.diffs.len() + 1);
        self.diffs.push(Detail { anchor: anchor.clone(), title: title(result), body });
        if let Some(cell) = self.cell(result) {
            cell.link.get_or_insert(anchor);
        }
    }
}

fn title(result: &TaskResult) -> String {
    let item = result.item.as_ref().map(|_| format!(" ({})", item_label(result))).unwrap_or_default();
    format!("{}: {}{item}{}", result.host, result.task.name, if result.ignored { ", ignored" } else { "" })
}

impl Reporter for Page {
    fn report(&mut self, event: &Event) {
        if let Event::ItemFinished(result) | Event::HostFinished(result) = event
            && matches!(result.status, Status::Failed | Status::Unreachable)
            && !is_loop_summary(result)
        {
            self.add_failure(result);
        }
        match event {
            Event::PlaybookStarted { path } => self.playbooks.push(path.display().to_string()),
            Event::PlayStarted(info) => {
                self.plays.push(Play { info: info.clone(), rows: Vec::new(), row_of: HashMap::default() })
            }
            Event::TaskStarted(task) => self.start(task),
            Event::Diff(result) => self.add_diff(result),
            Event::HostFinished(result) => {
                if let Some(cell) = self.cell(result) {
                    (cell.status, cell.ignored, cell.elapsed) = (Some(result.status), result.ignored, result.elapsed);
                }
            }
            Event::Error(error) => self.errors.push(errors::describe(error)),
            Event::Recap(stats) => self.stats = stats.clone(),
            _ => {}
        }
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        files::save(&self.path, &self.html());
    }
}
