//! Filters, tests and string methods, on the data that a host might return.
#![no_main]

use std::sync::{Arc, LazyLock};

use ferrible_template::{Environment, Templar};
use ferrible_value::{Map, Text, Value, json};

static ENVIRONMENT: LazyLock<Environment> = LazyLock::new(|| Environment::new(Arc::default(), Arc::default()));

const UNARY: &str = "b64decode b64encode basename bool capitalize comment dict2items dictsort flatten float from_json \
    from_yaml human_readable human_to_bytes indent int items2dict max normpath pprint quote regex_escape round sort \
    splitext string striptags sum title to_datetime to_json to_nice_yaml truncate unique urldecode urlencode urlsplit \
    win_basename win_splitdrive wordcount wordwrap";
const BINARY: [&str; 16] = [
    "a | combine(b, recursive=true)",
    "a | difference(b)",
    "a | format(b)",
    "a | groupby(b)",
    "a | map(attribute=b) | list",
    "a | regex_findall(b)",
    "a | regex_replace(b, a)",
    "a | relpath(b)",
    "a | strftime(b)",
    "a | subelements(b)",
    "a | to_datetime(b)",
    "a is version(b, '<')",
    "a % b",
    "a.format(b)",
    "a.rsplit(b)",
    "a[b]",
];

libfuzzer_sys::fuzz_target!(|text: &str| {
    // A large number is a width to pad to, which only measures the machine's memory.
    if text.as_bytes().windows(6).any(|run| run.iter().all(u8::is_ascii_digit)) {
        return;
    }
    let (a, b) = text.split_once('\n').unwrap_or((text, ""));
    let mut variables = Map::new();
    for (name, text) in [("a", a), ("b", b)] {
        variables.insert(name, json::parse(text).unwrap_or_else(|_| Value::from(text)));
    }
    let templar = Templar::new(&ENVIRONMENT, &variables);
    for expression in UNARY.split_whitespace().map(|filter| format!("a | {filter}")).chain(BINARY.map(String::from)) {
        let _ = templar.evaluate(&Text::from(expression).trusted());
    }
});
