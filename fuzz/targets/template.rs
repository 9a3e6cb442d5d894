//! Templates and expressions, parsed but never rendered.
#![no_main]

use std::sync::Arc;

use ferrible_template::Environment;
use ferrible_value::Text;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (environment, text) = (Environment::new(Arc::default(), Arc::default()), Text::from(text).trusted());
    let _ = environment.analyze_template(&text);
    let _ = environment.analyze_expression(&text);
});
