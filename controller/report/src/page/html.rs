//! The page's markup. Every piece of text passes through `escape`.

use std::time::Duration;

use ferrible_events::{Counts, Status};
use ferrible_value::Text;

use super::{Cell, Detail, Page, Play, Row};
use crate::Color;
use crate::callbacks::named_counts;
use crate::event_log::status_name;
use crate::markup::escape;
use crate::results::task_path;

/// Each status has a sign as well as a colour.
const SIGNS: [(Status, &str); 5] = [
    (Status::Ok, "·"),
    (Status::Changed, "Δ"),
    (Status::Skipped, "–"),
    (Status::Failed, "✕"),
    (Status::Unreachable, "?"),
];

impl Page {
    pub(super) fn html(&self) -> String {
        let total = self.clock.elapsed();
        let title = escape(&self.playbooks.join(", "));
        let legend: String = SIGNS
            .iter()
            .map(|(status, sign)| format!("<span class=\"sign {0}\">{sign}</span> {0} ", status_name(*status)))
            .collect();
        let errors: String =
            self.errors.iter().map(|error| format!("<pre class=error>{}</pre>\n", escape(error))).collect();
        format!(
            "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n\
             <meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <meta name=viewport content=\"width=device-width\">\n<title>{title}</title>\n<style>\n{style}</style>\n\
             <h1>{title}</h1>\n<p class=note>Started {began}, took {took}.</p>\n{errors}{recap}\
             <h2>Tasks</h2>\n<p class=note>{legend}</p>\n{plays}{failures}{diffs}</html>\n",
            style = include_str!("style.css"),
            began = self.began.format("%Y-%m-%d %H:%M:%S %z"),
            took = seconds(total),
            recap = self.recap(),
            failures = details("Failures", &self.failures),
            plays = self.plays.iter().map(|play| grid(play, total)).collect::<String>(),
            diffs = details("Diffs", &self.diffs),
        )
    }

    fn recap(&self) -> String {
        if self.stats.hosts.is_empty() {
            return String::new();
        }
        let head: String = named_counts(&Counts::default()).iter().map(|(name, _)| format!("<th>{name}")).collect();
        let row = |(host, counts): (&Text, &Counts)| {
            let cell =
                |(name, count)| if count > 0 { format!("<td class={name}>{count}") } else { "<td class=note>0".into() };
            format!("<tr><th>{}{}\n", escape(host), named_counts(counts).map(cell).concat())
        };
        format!(
            "<h2>Hosts</h2>\n<div class=\"scroll short\"><table class=recap>\n<tr><th>{head}\n{}</table></div>\n",
            self.stats.hosts.iter().map(row).collect::<String>()
        )
    }
}

fn grid(play: &Play, total: Duration) -> String {
    let hosts = &play.info.hosts;
    let head: String = hosts.iter().map(|host| format!("<th class=host><span>{}</span>", escape(host))).collect();
    let rows: String = play.rows.iter().map(|row| grid_row(row, hosts, total)).collect();
    let mode = if play.info.check_mode { " <span class=note>check mode</span>" } else { "" };
    format!(
        "<h3>{}{mode}</h3>\n<div class=scroll><table class=grid>\n<tr><th>Task<th>Timeline<th>{head}\n{rows}</table></div>\n",
        escape(&play.info.name)
    )
}

fn grid_row(row: &Row, hosts: &[Text], total: Duration) -> String {
    let percent = |time: Duration| 100.0 * time.as_secs_f64() / total.as_secs_f64().max(f64::EPSILON);
    let took = row.until.saturating_sub(row.from);
    format!(
        "<tr><th title=\"{}\">{}{}<td class=timeline><i style=\"margin-left:{:.2}%;width:{:.2}%\"></i><td class=time>{}{}\n",
        escape(&task_path(row.task.origin).unwrap_or_default()),
        if row.task.is_handler { "<span class=note>handler</span> " } else { "" },
        escape(&row.task.name),
        percent(row.from),
        percent(took),
        seconds(took),
        hosts
            .iter()
            .map(|host| row.cells.get(host).and_then(|cell| grid_cell(host, cell)).unwrap_or_else(|| "<td>".into()))
            .collect::<String>(),
    )
}

fn grid_cell(host: &str, cell: &Cell) -> Option<String> {
    let (status, sign) = SIGNS.iter().find(|(status, _)| Some(*status) == cell.status)?;
    let name = if cell.ignored { "ignored" } else { status_name(*status) };
    let content =
        cell.link.as_ref().map_or_else(|| (*sign).to_owned(), |anchor| format!("<a href=#{anchor}>{sign}</a>"));
    Some(format!("<td class={name} title=\"{}: {name}, {}\">{content}", escape(host), seconds(cell.elapsed)))
}

fn details(heading: &str, details: &[Detail]) -> String {
    /// With more, the page is easier to take in with each one closed.
    const MAX_OPEN: usize = 5;
    let piece = |(text, color): &(String, Option<Color>)| match color {
        Some(Color::DiffAdd) => format!("<ins>{}</ins>", escape(text)),
        Some(Color::DiffRemove) => format!("<del>{}</del>", escape(text)),
        Some(Color::Error) => format!("<span class=error>{}</span>", escape(text)),
        Some(_) => format!("<span class=note>{}</span>", escape(text)),
        None => escape(text),
    };
    let open = if details.len() <= MAX_OPEN { " open" } else { "" };
    let entry = |Detail { anchor, title, body }: &Detail| {
        let body: String = body.iter().map(piece).collect();
        format!(
            "<details{open}><summary>{}</summary><pre id={anchor}>{}</pre></details>\n",
            escape(title),
            body.trim_end()
        )
    };
    if details.is_empty() {
        String::new()
    } else {
        format!("<h2>{heading}</h2>\n{}", details.iter().map(entry).collect::<String>())
    }
}

fn seconds(time: Duration) -> String {
    format!("{:.2} s", time.as_secs_f64())
}
