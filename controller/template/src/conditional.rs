//! `when`, `until`, `changed_when` and their kin.

use ferrible_value::{Error, ErrorKind, Origin, Result, Text, Value, notice};

use crate::Templar;
use crate::lazy::Purpose;

const REMOVAL: &str = "2.23";

impl Templar<'_> {
    /// Evaluates one conditional, which must give a boolean.
    pub fn condition(&self, conditional: &Value) -> Result<bool> {
        let origin = conditional.origin();
        let result = match conditional {
            Value::Bool(flag) => return Ok(*flag),
            Value::Str(text) if !text.trim().is_empty() => self.condition_value(text).map_err(|error| {
                let is_undefined = error.kind() == ErrorKind::Undefined;
                if is_undefined { error.context("Error while evaluating conditional").at(origin) } else { error }
            })?,
            Value::Str(_) | Value::None => {
                return self.broken("Empty conditional expressions are not allowed.", origin).map(|()| true);
            }
            other => {
                return self.broken("Conditional expressions must be strings.", origin).map(|()| other.is_truthy());
            }
        };
        if let Value::Bool(flag) = result {
            return Ok(flag);
        }
        let truth = result.is_truthy();
        let message = format!(
            "Conditional result ({}) was derived from value of type '{}' at '{}'. Conditionals must have a boolean result.",
            Value::Bool(truth),
            result.type_name(),
            result.origin().or(origin).map_or_else(|| "<unknown>".to_owned(), |origin| origin.to_string()),
        );
        self.broken(&message, origin).map(|()| truth)
    }

    fn condition_value(&self, text: &Text) -> Result<Value> {
        if !is_template_whole(text) {
            return self.evaluate_for(text, true, Purpose::Result);
        }
        match self.render(&text.piece(text.trim()).into())? {
            Value::Str(expression) => self.evaluate_for(&expression.at(text.origin()), true, Purpose::Result),
            result => {
                let message = "Conditionals should not be surrounded by templating delimiters such as {{ }} or {% %}.";
                notice::deprecate(message, REMOVAL, text.origin());
                Ok(result)
            }
        }
    }

    fn broken(&self, message: &str, origin: Option<Origin>) -> Result<()> {
        if self.env.settings.allow_broken_conditionals {
            notice::deprecate(message, REMOVAL, origin);
            return Ok(());
        }
        let help = "The ALLOW_BROKEN_CONDITIONALS setting turns this error into a warning.";
        Err(Error::template(message).with_help(help).at(origin))
    }
}

/// Whether a conditional is written inside delimiters, and so is rendered before it is evaluated.
pub(crate) fn is_template_whole(text: &Text) -> bool {
    let is_wrapped = |(start, end)| text.trim_start().starts_with(start) && text.trim_end().ends_with(end);
    text.is_template() && [("{{", "}}"), ("{%", "%}"), ("{#", "#}")].into_iter().any(is_wrapped)
}
