//! Draws docs/performance.svg from the first table of docs/performance.md, so that each figure is written once.

use std::fmt::Write;

use anyhow::{Context, Result};

const COLOURS: [&str; 4] = ["#c2410c", "#475569", "#94a3b8", "#cbd5e1"];
/// In pixels: where the bars start, the longest one, and the height of each.
const LEFT: f64 = 100.0;
const LONGEST: f64 = 480.0;
const BAR: usize = 15;

/// The columns after the first are engines, up to `Lead`. A cell that starts with no number of seconds has no bar.
pub fn draw(page: &str) -> Result<String> {
    let lines = page.lines().skip_while(|line| !line.starts_with('|')).take_while(|line| line.starts_with('|'));
    let mut rows = lines.map(|line| line.trim_matches('|').split('|').map(str::trim).collect::<Vec<_>>());
    let heads = rows.next().context("the page has no table")?;
    let engines: Vec<_> = heads.iter().skip(1).take_while(|head| **head != "Lead").zip(COLOURS).collect();

    let (mut shapes, mut top) = (String::new(), 36);
    for row in rows.skip(1) {
        let seconds = |cell: &str| cell.split_once(" s")?.0.parse::<f64>().ok();
        let timed = engines.iter().zip(&row[1..]).filter_map(|(engine, cell)| Some((engine, seconds(cell)?)));
        let bars: Vec<_> = timed.collect();
        let slowest = bars.iter().map(|(_, seconds)| *seconds).fold(0.0, f64::max);
        let workload = row[0].split('`').nth(1).context("a row names no workload")?;
        writeln!(shapes, r#"<text x="10" y="{}" font-weight="bold">{workload}</text>"#, top + 11)?;
        for ((engine, colour), seconds) in bars {
            let (width, name) = ((seconds / slowest * LONGEST).max(1.0), engine.split(' ').next().unwrap_or_default());
            writeln!(
                shapes,
                r#"<rect x="{LEFT}" y="{top}" width="{width:.1}" height="{}" fill="{colour}"/>"#,
                BAR - 2
            )?;
            writeln!(shapes, r#"<text x="{:.1}" y="{}">{name} {seconds} s</text>"#, LEFT + width + 6.0, top + 11)?;
            top += BAR;
        }
        top += BAR - 3;
    }
    Ok(format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{top}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="#fff"/>
<text x="10" y="20">Seconds for one run; shorter is better. Each workload is scaled to its slowest engine.</text>
{shapes}</svg>
"##
    ))
}

#[cfg(test)]
mod tests {
    #[test]
    fn bars_are_in_proportion_and_only_for_times() {
        let page = "# Title\n\n| Workload | ours | peer 1.0 | other | Lead |\n|---|---|---|---|---|\n\
                    | `site`: some hosts | 0.5 s, 25 MiB | 2 s | fails | 4x |\n\n| `later` | 9 s |\n";
        let chart = super::draw(page).unwrap();
        let widths: Vec<_> = chart.lines().filter_map(|line| line.strip_prefix("<rect x")?.split('"').nth(5)).collect();
        assert_eq!(widths, ["120.0", "480.0"]);
        assert!(chart.contains(">peer 2 s<"));
    }
}
