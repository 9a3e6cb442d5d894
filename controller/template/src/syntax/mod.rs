//! From source text to the tree that is evaluated.

mod adapt;
mod lower;
mod options;
pub(crate) mod tree;

use std::borrow::Cow;

use ferrible_value::{Error, Result, Source};
use minijinja::machinery;

pub use self::options::Syntax;
use self::tree::{Expr, Place, Template};
use crate::Environment;

/// Where a template was written, which decides what a backslash in its strings means.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Setting {
    /// In YAML, where backslashes inside `{{ }}` are literal.
    Inline,
    File(Source),
    /// A file that another template names, where `#jinja2:` means nothing.
    Included(Source),
}

pub(crate) fn compile_template(env: &Environment, text: &str, syntax: &Syntax, setting: Setting) -> Result<Template> {
    let source = match setting {
        Setting::Inline => None,
        Setting::File(source) | Setting::Included(source) => Some(source),
    };
    let (syntax, body) = match setting {
        Setting::Included(_) => (Cow::Borrowed(syntax), text),
        _ => syntax.with_header(text).map_err(|error| Place { source, line: 1 }.locate(error))?,
    };
    let first_line = 1 + u32::from(body.len() != text.len());
    let refuse = |error: minijinja::Error| {
        let line = error.line().and_then(|line| u32::try_from(line).ok()).unwrap_or(1);
        Place { source, line: line + first_line - 1 }.locate(syntax_error("template", &error))
    };
    let config = syntax.config().map_err(refuse)?;
    let adapted = adapt::template(body, &config, setting == Setting::Inline).map_err(refuse)?;
    adapted.with_stack(|| {
        let parsed = machinery::parse(&adapted.text, "", config).map_err(refuse)?;
        let mut lowering = lower::Lowering::new(env, &adapted.text, &syntax.newline_sequence, source, first_line);
        let mut template = lowering.template(&parsed)?;
        template.trailing_newlines = trailing_newlines(body);
        template.syntax = Syntax::clone(&syntax);
        Ok(template)
    })
}

/// A bare expression, as in `when:`. In a conditional, a string constant may itself be a template.
pub(crate) fn compile_expression(env: &Environment, text: &str, is_conditional: bool) -> Result<(Expr, bool)> {
    let refuse = |error: minijinja::Error| {
        let has_delimiters = text.contains("{{") || text.contains("{%");
        let place = if has_delimiters {
            "expression. Template delimiters are not supported in expressions"
        } else {
            "expression"
        };
        syntax_error(place, &error)
    };
    let adapted = adapt::expression(text).map_err(refuse)?;
    adapted.with_stack(|| {
        let parsed = machinery::parse_expr(&adapted.text).map_err(refuse)?;
        let mut lowering = lower::Lowering::new(env, &adapted.text, "\n", None, 1);
        lowering.embeds_templates = is_conditional && env.settings.allow_embedded_templates;
        Ok((lowering.expression(&parsed)?, lowering.mutates))
    })
}

pub(crate) fn trailing_newlines(text: &str) -> usize {
    text.bytes().rev().take_while(|&byte| byte == b'\n').count()
}

fn syntax_error(place: &str, error: &minijinja::Error) -> Error {
    let detail = error.detail().map_or_else(|| error.kind().to_string(), str::to_owned);
    Error::template(format_args!("Syntax error in {place}: {detail}"))
}
