//! Reading the small files and short outputs that facts come from. What is missing or unreadable is simply absent.

use std::collections::HashMap;
use std::path::Path;
use std::str::FromStr;

use ferrible_sdk::command::{Command, find_bin};
use ferrible_sdk::pycompat::{shell, text};

/// A file's text without the space around it, unless that leaves nothing.
pub fn file(path: impl AsRef<Path>) -> Option<String> {
    let bytes = std::fs::read(path).ok()?;
    Some(text::from_bytes(&bytes).trim().to_owned()).filter(|text| !text.is_empty())
}

pub fn number<T: FromStr>(path: impl AsRef<Path>) -> Option<T> {
    file(path)?.parse().ok()
}

pub fn exists(path: impl AsRef<Path>) -> bool {
    path.as_ref().exists()
}

/// The names in a folder, sorted.
pub fn folder(path: impl AsRef<Path>) -> Vec<String> {
    let entries = std::fs::read_dir(path).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.map(|entry| text::from_os(&entry.file_name()).into_owned()).collect();
    names.sort();
    names
}

/// The last part of what a link points at.
pub fn link_name(path: impl AsRef<Path>) -> Option<String> {
    Some(text::from_os(std::fs::read_link(path).ok()?.file_name()?).into_owned())
}

/// A file of shell assignments, such as `os-release`.
pub fn assignments(path: impl AsRef<Path>) -> HashMap<String, String> {
    let assignment = |line: &str| {
        let (name, value) = line.split_once('=').filter(|_| !line.starts_with('#'))?;
        Some((name.trim().to_owned(), shell::split(value).ok()?.join(" ")))
    };
    file(path).unwrap_or_default().lines().filter_map(assignment).collect()
}

/// The `name: value` lines of a file such as `/proc/cpuinfo`.
pub fn pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.lines().filter_map(|line| line.split_once(':')).map(|(name, value)| (name.trim(), value.trim()))
}

/// The value of the first such line with this name.
pub fn pair<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    pairs(text).find(|(found, _)| *found == name).map(|(_, value)| value)
}

/// What a program prints, if it is installed and succeeds.
pub fn output(program: &str, arguments: &[&str]) -> Option<String> {
    Some(Command::new([find_bin(program)?]).args(arguments).c_locale().check().ok()?.stdout)
}
