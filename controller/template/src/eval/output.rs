//! What a template has given so far. A single value keeps its type; several are joined as text.

use std::fmt::{self, Write};

use ferrible_value::{Result, Text, Value};

use crate::lazy::Purpose;
use crate::{Templar, limits};

#[derive(Default)]
pub(crate) enum Output {
    #[default]
    Empty,
    One(Value),
    Text(String),
}

impl Output {
    pub fn push(&mut self, templar: &Templar, value: Value) -> Result<()> {
        match (&self, value) {
            (_, Value::None) => {}
            (_, Value::Undefined(error)) => return Err(error),
            (Output::Empty, value) => *self = Output::One(value),
            (_, value) => print(templar, self.text(templar)?, &value)?,
        }
        Ok(())
    }

    pub fn push_text(&mut self, templar: &Templar, piece: &Text) -> Result<()> {
        if let Output::Empty = self {
            *self = Output::One(piece.into());
            return Ok(());
        }
        let text = self.text(templar)?;
        text.push_str(piece);
        limits::check_text(text.len())
    }

    fn text(&mut self, templar: &Templar) -> Result<&mut String> {
        match self {
            Output::Text(text) => Ok(text),
            _ => {
                let mut text = String::with_capacity(128);
                if let Output::One(first) = &*self {
                    print(templar, &mut text, first)?;
                }
                *self = Output::Text(text);
                self.text(templar)
            }
        }
    }

    pub fn into_value(self) -> Value {
        match self {
            Output::Empty => Value::None,
            Output::One(value) => value,
            Output::Text(text) => text.into(),
        }
    }
}

/// Appends a value as `{{ }}` prints it among other text.
pub(crate) fn print(templar: &Templar, text: &mut String, value: &Value) -> Result<()> {
    match value {
        Value::None | Value::Omit => Ok(()),
        Value::Bytes(bytes) => append(text, &ferrible_pycompat::text::from_bytes(bytes).into()),
        _ if value.needs_rendering() => append(text, &templar.finish(value, Purpose::Output)?),
        _ => append(text, value),
    }
}

/// Appends Python's `str()` of a rendered value, stopping at the size limit.
pub(crate) fn append(text: &mut String, value: &Value) -> Result<()> {
    struct Limited<'t>(&'t mut String);

    impl Write for Limited<'_> {
        fn write_str(&mut self, piece: &str) -> fmt::Result {
            self.0.push_str(piece);
            if self.0.len() > limits::TEXT_BYTES { Err(fmt::Error) } else { Ok(()) }
        }
    }

    match value {
        Value::Str(piece) => text.push_str(piece),
        other => drop(write!(Limited(text), "{other}")),
    }
    limits::check_text(text.len())
}
