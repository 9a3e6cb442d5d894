//! `lookup('file', 'id.pub')` reads a file on the controller, decrypting it if need be.

use ferrible_pycompat::text::is_space;
use ferrible_value::{Error, Result, Text, Value};

use crate::Templar;
use crate::builtin::{Builtin, Rest, builtin};
use crate::python::codecs;

pub(super) const LOOKUP: Builtin = builtin!(file(templar, terms, lstrip = false, rstrip = true));

fn file(templar: &Templar, Rest(names): Rest<Text>, lstrip: Value, rstrip: Value) -> Result<Value> {
    let (lstrip, rstrip) = (lstrip.to_bool() == Some(true), rstrip.to_bool() == Some(true));
    let stripped = |text: String| {
        let text = if lstrip { text.trim_start_matches(is_space) } else { &text };
        Value::from(if rstrip { text.trim_end_matches(is_space) } else { text })
    };
    names.iter().map(|name| read(templar, name).map(stripped)).collect()
}

pub(super) fn read(templar: &Templar, name: &str) -> Result<String> {
    read_encoded(templar, name, "utf-8")
}

pub(super) fn read_encoded(templar: &Templar, name: &str, encoding: &str) -> Result<String> {
    let missing = |error: Error| {
        Error::new(format_args!("Unable to access the file '{name}': File not found (No such file or directory)."))
            .with_help(error)
    };
    let path = templar.find_for_lookup("files", name).map_err(missing)?;
    codecs::decode(&templar.env.loader.read(&path)?, encoding)
}
