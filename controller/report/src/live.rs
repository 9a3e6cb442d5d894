//! What is happening now: the hosts that are still at work, below the output on a terminal; and `--stream`.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use ferrible_events::{Event, Progress, Reporter};
use ferrible_pycompat::size::bytes_to_human;
use ferrible_value::{Text, notice};
use foldhash::HashMap;
use parking_lot::Mutex;
use unicode_width::UnicodeWidthChar;

use crate::{Screen, Stream, printable};

const TICK: Duration = Duration::from_millis(200);
/// A quicker task would only flicker.
const SHOWN_AFTER: Duration = Duration::from_secs(1);
const MAX_ROWS: usize = 10;
const BAR_COLUMNS: u64 = 20;

struct Work {
    /// Set where hosts are in different tasks.
    task: Option<Text>,
    since: Instant,
    news: Option<Progress>,
}

type Board = HashMap<Text, Work>;

pub(crate) struct Live {
    screen: Arc<Screen>,
    board: Arc<Mutex<Board>>,
    is_lockstep: bool,
    /// Dropping the sender stops the thread.
    ticker: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Live {
    pub fn start(screen: Arc<Screen>) -> Live {
        let mut live = Live { screen: screen.clone(), board: Arc::default(), is_lockstep: true, ticker: None };
        let (board, (stop, stopped)) = (live.board.clone(), mpsc::channel());
        let tick = move || {
            while stopped.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                if notice::is_terminal_lent() {
                    continue;
                }
                let (columns, rows) = screen.terminal_size().unwrap_or_default();
                // The lock is held while drawing, so that a host which has just finished is not drawn after all.
                let board = board.lock();
                screen.set_status(&lines(&board, Instant::now(), columns, (rows / 2).min(MAX_ROWS)));
            }
        };
        live.ticker = std::thread::Builder::new().name("progress".into()).spawn(tick).ok().map(|thread| (stop, thread));
        live
    }
}

impl Reporter for Live {
    fn report(&mut self, event: &Event) {
        let mut board = self.board.lock();
        match event {
            Event::PlayStarted(play) => self.is_lockstep = play.lockstep,
            Event::HostStarted { task, host } => {
                board.insert(
                    host.clone(),
                    Work { task: (!self.is_lockstep).then(|| task.name.clone()), since: Instant::now(), news: None },
                );
            }
            Event::Progress { progress: Progress::Line(text), .. } if text.trim().is_empty() => {}
            Event::Progress { host, progress, .. } => {
                board.get_mut(host).into_iter().for_each(|work| work.news = Some(progress.clone()))
            }
            Event::HostFinished(result) => drop(board.remove(&result.host)),
            Event::TaskStarted(_) if self.is_lockstep => board.clear(),
            Event::Recap(_) => board.clear(),
            _ => {}
        }
        if board.is_empty() {
            self.screen.set_status(&[]);
        }
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.ticker.take() {
            drop(stop);
            let _ = thread.join();
        }
        self.screen.set_status(&[]);
    }
}

/// Those that have been at it longest come first.
fn lines(board: &Board, now: Instant, columns: usize, rows: usize) -> Vec<String> {
    let mut slow: Vec<_> = board.iter().filter(|(_, work)| now.duration_since(work.since) >= SHOWN_AFTER).collect();
    slow.sort_by_key(|(host, work)| (work.since, *host));
    let shown = if slow.len() > rows { rows.saturating_sub(1) } else { slow.len() };
    let width = slow[..shown].iter().map(|(host, _)| host.chars().count()).max().unwrap_or(0);
    let line = |(host, work): &(&Text, &Work)| {
        let seconds = now.duration_since(work.since).as_secs();
        let task = work.task.as_ref().map(|task| format!("[{task}] ")).unwrap_or_default();
        format!(
            "  {host:width$}  {}:{:02}  {task}{}",
            seconds / 60,
            seconds % 60,
            work.news.as_ref().map(news).unwrap_or_default()
        )
    };
    let rest = (shown < slow.len() && rows > 0).then(|| format!("  and {} more", slow.len() - shown));
    slow[..shown].iter().map(line).chain(rest).map(|line| fit(&line, columns.saturating_sub(1))).collect()
}

fn news(progress: &Progress) -> String {
    match progress {
        // Of a line that redraws itself, only the last state.
        Progress::Line(text) => text.trim_end().rsplit('\r').next().unwrap_or_default().chars().take(500).collect(),
        Progress::Transfer { done, total } => {
            let filled = (done.min(total).saturating_mul(BAR_COLUMNS)).checked_div(*total).unwrap_or(0);
            let size = |bytes: u64| bytes_to_human(bytes as f64, false, None);
            format!(
                "[{:<width$}] {} of {}",
                "=".repeat(filled as usize),
                size(*done),
                size(*total),
                width = BAR_COLUMNS as usize
            )
        }
    }
}

/// One row of the terminal, and never more.
pub(crate) fn fit(line: &str, columns: usize) -> String {
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(1);
        used <= columns
    };
    printable(line).replace(['\n', '\t'], " ").trim_end().chars().take_while(fits).collect()
}

/// `--stream`.
pub(crate) struct Streamed {
    pub screen: Arc<Screen>,
    pub stream: Stream,
}

impl Reporter for Streamed {
    fn reads_every_line(&self) -> bool {
        true
    }

    fn report(&mut self, event: &Event) {
        if let Event::Progress { host, progress: Progress::Line(text), .. } = event {
            // Each line under its host's name, so that none can pass for a line of ferrible's own.
            for line in text.trim_end_matches(['\r', '\n']).split('\n') {
                self.screen.show(self.stream, &format!("{host} | {line}"), None);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_the_slowest_hosts_within_the_terminal() {
        let start = Instant::now();
        let work = |second, news| Work { task: None, since: start + Duration::from_secs(second), news };
        let line = Progress::Line(format!("10%\r90%\x1b[2J {}", "宽".repeat(20)));
        let board: Board = [
            ("web1".into(), work(0, Some(line))),
            ("db".into(), work(60, Some(Progress::Transfer { done: 1024, total: 4096 }))),
            ("c".into(), work(61, None)),
            ("d".into(), work(62, None)),
            ("quick".into(), work(65, None)),
        ]
        .into_iter()
        .collect();
        assert_eq!(
            lines(&board, start + Duration::from_secs(65), 45, 3),
            [
                "  web1  1:05  90%\\u001b[2J 宽宽宽宽宽宽宽宽",
                "  db    0:05  [=====               ] 1.00 KB",
                "  and 2 more"
            ]
        );
    }
}
