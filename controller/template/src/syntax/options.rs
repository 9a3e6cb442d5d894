//! Delimiters and whitespace rules, and the `#jinja2:` header that changes them.

use std::borrow::Cow;

use ferrible_value::{Error, Result, Text, Value};
use minijinja::syntax::SyntaxConfig;

use super::adapt;

/// The lexer's options, under the names that the `template` module and `#jinja2:` headers give them.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Syntax {
    pub block_start_string: Text,
    pub block_end_string: Text,
    pub variable_start_string: Text,
    pub variable_end_string: Text,
    pub comment_start_string: Text,
    pub comment_end_string: Text,
    pub line_statement_prefix: Option<Text>,
    pub line_comment_prefix: Option<Text>,
    pub trim_blocks: bool,
    pub lstrip_blocks: bool,
    pub keep_trailing_newline: bool,
    pub newline_sequence: Text,
}

impl Default for Syntax {
    fn default() -> Syntax {
        Syntax {
            block_start_string: "{%".into(),
            block_end_string: "%}".into(),
            variable_start_string: "{{".into(),
            variable_end_string: "}}".into(),
            comment_start_string: "{#".into(),
            comment_end_string: "#}".into(),
            line_statement_prefix: None,
            line_comment_prefix: None,
            trim_blocks: true,
            lstrip_blocks: false,
            keep_trailing_newline: false,
            newline_sequence: "\n".into(),
        }
    }
}

impl Syntax {
    /// Sets one option by name. It is false when there is no such option.
    pub fn set(&mut self, name: &str, value: &Value) -> Result<bool> {
        let wrong =
            |wanted: &str| Error::template(format_args!("The option '{name}' must be {wanted}, not {value:?}."));
        let text = || value.as_text().cloned().ok_or_else(|| wrong("a string"));
        let prefix = || if value.is_none() { Ok(None) } else { text().map(Some) };
        let flag = || value.to_bool().ok_or_else(|| wrong("a boolean"));
        match name {
            "block_start_string" => self.block_start_string = text()?,
            "block_end_string" => self.block_end_string = text()?,
            "variable_start_string" => self.variable_start_string = text()?,
            "variable_end_string" => self.variable_end_string = text()?,
            "comment_start_string" => self.comment_start_string = text()?,
            "comment_end_string" => self.comment_end_string = text()?,
            "line_statement_prefix" => self.line_statement_prefix = prefix()?,
            "line_comment_prefix" => self.line_comment_prefix = prefix()?,
            "trim_blocks" => self.trim_blocks = flag()?,
            "lstrip_blocks" => self.lstrip_blocks = flag()?,
            "keep_trailing_newline" => self.keep_trailing_newline = flag()?,
            "newline_sequence" => {
                self.newline_sequence = match text()?.as_str() {
                    "\n" | "\\n" => "\n".into(),
                    "\r" | "\\r" => "\r".into(),
                    "\r\n" | "\\r\\n" => "\r\n".into(),
                    _ => return Err(wrong(r"one of \n, \r and \r\n")),
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Whether the text could hold a tag. If not, rendering leaves even its line endings alone.
    pub(crate) fn may_have_tags(&self, text: &str) -> bool {
        let starts = [&self.block_start_string, &self.variable_start_string, &self.comment_start_string];
        let prefixes = self.line_statement_prefix.iter().chain(&self.line_comment_prefix);
        text.starts_with("#jinja2:") || starts.into_iter().chain(prefixes).any(|start| text.contains(start.as_str()))
    }

    /// The options as the text's header leaves them, and the text after the header.
    pub(crate) fn with_header<'t>(&self, text: &'t str) -> Result<(Cow<'_, Syntax>, &'t str)> {
        let Some(rest) = text.strip_prefix("#jinja2:") else { return Ok((Cow::Borrowed(self), text)) };
        let (header, body) =
            rest.split_once('\n').ok_or_else(|| Error::template("Missing newline after '#jinja2:' override."))?;
        let mut syntax = self.clone();
        for pair in header.split(',') {
            if pair.trim().is_empty() {
                return Err(Error::template("Empty '#jinja2:' override pair not allowed."));
            }
            let Some((name, literal)) = pair.split_once(':') else {
                let message = format!("Missing key-value separator `:` in '#jinja2:' override pair '{pair}'.");
                return Err(Error::template(message));
            };
            let name = name.trim();
            if !syntax.set(name, &header_value(literal.trim())?)? {
                return Err(Error::template(format_args!("Invalid '#jinja2:' override key '{name}'.")));
            }
        }
        Ok((Cow::Owned(syntax), body))
    }

    pub(super) fn config(&self) -> Result<SyntaxConfig, minijinja::Error> {
        let mut builder = SyntaxConfig::builder();
        builder
            .block_delimiters(self.block_start_string.to_string(), self.block_end_string.to_string())
            .variable_delimiters(self.variable_start_string.to_string(), self.variable_end_string.to_string())
            .comment_delimiters(self.comment_start_string.to_string(), self.comment_end_string.to_string())
            .trim_blocks(self.trim_blocks)
            .lstrip_blocks(self.lstrip_blocks)
            .keep_trailing_newline(self.keep_trailing_newline);
        if let Some(prefix) = &self.line_statement_prefix {
            builder.line_statement_prefix(prefix.to_string());
        }
        if let Some(prefix) = &self.line_comment_prefix {
            builder.line_comment_prefix(prefix.to_string());
        }
        builder.build()
    }
}

fn header_value(literal: &str) -> Result<Value> {
    let quoted = ['\'', '"'].into_iter().find_map(|quote| literal.strip_prefix(quote)?.strip_suffix(quote));
    match (literal, quoted) {
        ("True", _) => Ok(true.into()),
        ("False", _) => Ok(false.into()),
        ("None", _) => Ok(Value::None),
        (_, Some(inner)) => adapt::unescape(inner).map(Value::from).map_err(Error::template),
        _ => Err(Error::template(format_args!("Invalid value {literal:?} in '#jinja2:' override."))
            .with_help("Write True, False, None or a quoted string.")),
    }
}
