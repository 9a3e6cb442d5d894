//! The small parsers: regular expressions, shell words, patterns, versions, sizes, ansible.cfg and `key=value`.
#![no_main]

use ferrible_pycompat::regex::Regex;
use ferrible_pycompat::{fnmatch, path, shell, size, text, version};
use ferrible_value::{Source, Text};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let whole = text::from_bytes(data);
    assert_eq!(text::to_bytes(&whole), data);
    assert_eq!(shell::split(&shell::quote(&whole)).ok(), Some(vec![whole.to_string()]));

    let (first, rest) = whole.split_once('\n').unwrap_or((&whole, ""));
    let _ = Regex::new(first).map(|regex| regex.sub(rest, rest, 0).map(drop));
    let _ = (fnmatch::matches(rest, first), shell::split(&whole), path::normalize(first));
    let _ = (version::Loose::new(first).compare(&version::Loose::new(rest)), version::Strict::parse(first));
    let _ = (version::Semantic::parse(first), version::Pep440::parse(first), size::human_to_bytes(first, None, false));
    let _ = ferrible_config::Ini::parse(&whole, Source::described("fuzz"));
    let _ = [true, false].map(|free_form| ferrible_playbook::split_args(&Text::from(&*whole), free_form));
});
