//! The colours of the `[colors]` settings.

use std::io::IsTerminal;

use ferrible_config::{Config, Setting, settings};
use ferrible_events::Status;
use ferrible_value::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Color {
    Ok,
    Changed,
    Skip,
    Included,
    Error,
    Unreachable,
    Warn,
    Deprecate,
    Verbose,
    Debug,
    Highlight,
    DiffAdd,
    DiffRemove,
    DiffLines,
}

impl From<Status> for Color {
    fn from(status: Status) -> Color {
        match status {
            Status::Ok => Color::Ok,
            Status::Changed => Color::Changed,
            Status::Skipped => Color::Skip,
            Status::Failed => Color::Error,
            Status::Unreachable => Color::Unreachable,
        }
    }
}

/// In the order of [`Color`].
static SETTINGS: [&Setting<String>; 14] = [
    &settings::COLOR_OK,
    &settings::COLOR_CHANGED,
    &settings::COLOR_SKIP,
    &settings::COLOR_INCLUDED,
    &settings::COLOR_ERROR,
    &settings::COLOR_UNREACHABLE,
    &settings::COLOR_WARN,
    &settings::COLOR_DEPRECATE,
    &settings::COLOR_VERBOSE,
    &settings::COLOR_DEBUG,
    &settings::COLOR_HIGHLIGHT,
    &settings::COLOR_DIFF_ADD,
    &settings::COLOR_DIFF_REMOVE,
    &settings::COLOR_DIFF_LINES,
];

/// Each colour's terminal code; none when colour is off.
#[derive(Default)]
pub(super) struct Palette(Vec<String>);

impl Palette {
    pub fn new(config: &Config) -> Result<Palette> {
        let is_wanted = config.get(&settings::ANSIBLE_FORCE_COLOR)
            || !config.get(&settings::ANSIBLE_NOCOLOR) && is_capable_terminal();
        if !is_wanted {
            return Ok(Palette::default());
        }
        let read = |setting: &&Setting<String>| {
            let name = config.get(setting);
            code(&name).ok_or_else(|| {
                Error::options(format!("{} is set to '{name}', which is not a colour.", setting.info.name))
            })
        };
        SETTINGS.iter().map(read).collect::<Result<_>>().map(Palette)
    }

    pub fn code(&self, color: Color) -> Option<&str> {
        self.0.get(color as usize).map(String::as_str)
    }
}

/// Whether standard output understands escape sequences.
pub(super) fn is_capable_terminal() -> bool {
    std::io::stdout().is_terminal() && std::env::var_os("TERM").is_some_and(|term| !term.is_empty() && term != "dumb")
}

fn code(name: &str) -> Option<String> {
    let number = |prefix| name.strip_prefix(prefix)?.parse::<u32>().ok();
    let cube = |rgb: u32| 16 + 36 * (rgb / 100) + 6 * (rgb / 10 % 10) + rgb % 10;
    if let Some(index) =
        number("color").or(number("rgb").map(cube)).or(number("gray").map(|level| level.saturating_add(232)))
    {
        return Some(format!("38;5;{index}"));
    }
    let (is_bright, hue) = match name {
        "normal" => return Some("0".into()),
        "dark gray" => (true, "black"),
        "bright gray" => (false, "gray"),
        "white" => (true, "gray"),
        "magenta" | "bright magenta" => (name != "magenta", "purple"),
        _ => name.strip_prefix("bright ").map_or((false, name), |hue| (true, hue)),
    };
    let hue =
        ["black", "red", "green", "yellow", "blue", "purple", "cyan", "gray"].iter().position(|known| *known == hue)?;
    Some(format!("{};3{hue}", u8::from(is_bright)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_each_form() {
        let codes = ["green", "bright red", "dark gray", "color9", "rgb123", "gray2", "mauve"].map(super::code);
        let expected = ["0;32", "1;31", "1;30", "38;5;9", "38;5;67", "38;5;234"].map(Some);
        assert_eq!(codes.iter().map(Option::as_deref).collect::<Vec<_>>(), [&expected[..], &[None]].concat());
    }
}
