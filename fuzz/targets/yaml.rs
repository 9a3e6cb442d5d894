//! YAML that was read can be written, and then reads and writes as the same text.
#![no_main]

use ferrible_value::yaml::{Style, dump, parse};

libfuzzer_sys::fuzz_target!(|text: &str| {
    // A hexadecimal number this long is written in decimal with more digits than the stated limit lets in.
    if text.split_whitespace().any(|word| word.len() > 3500) {
        return;
    }
    let Ok(written) = parse(text).and_then(|value| dump(&value, &Style::block())) else { return };
    let again = parse(&written).and_then(|value| dump(&value, &Style::block()));
    assert_eq!(again.map_err(|error| error.to_string()), Ok(written));
});
