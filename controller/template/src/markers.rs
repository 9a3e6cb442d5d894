//! Rendering for display, as for task names and `debug: var=`, where a part that fails becomes a marker.

use ferrible_value::{Error, ErrorKind, Result, Text, Value, notice};

use crate::Templar;
use crate::lazy::Purpose;

impl Templar<'_> {
    /// Like [`Templar::render`], with `<< error 1 - 'x' is undefined >>` for each failure, and a warning.
    pub fn render_marking(&self, value: &Value) -> Result<Value> {
        self.warning_of_markers(self.outermost(|| self.finish(value, Purpose::Display)))
    }

    /// Like [`Templar::evaluate`], with markers as [`Templar::render_marking`] has.
    pub fn evaluate_marking(&self, expression: &Text) -> Result<Value> {
        let value = self.evaluate_for(expression, false, Purpose::Display);
        let is_undefined = |error: &Error| error.kind() == ErrorKind::Undefined;
        self.warning_of_markers(value.or_else(|error| if is_undefined(&error) { self.mark(error) } else { Err(error) }))
    }

    pub(crate) fn mark(&self, error: Error) -> Result<Value> {
        if error.kind() == ErrorKind::Interrupted {
            return Err(error);
        }
        let mut marked = self.activity().marked.borrow_mut();
        let cause = error.chain().last().unwrap_or(&error).clone().at(error.origin());
        let marker = format!("<< error {} - {cause} >>", marked.len() + 1);
        marked.push(cause);
        Ok(marker.into())
    }

    fn warning_of_markers(&self, result: Result<Value>) -> Result<Value> {
        let marked = self.activity().marked.take();
        if let Some(first) = marked.first() {
            let plural = if marked.len() == 1 { "" } else { "s" };
            let list: String =
                marked.iter().zip(1..).map(|(error, number)| format!("\nerror {number} - {error}")).collect();
            notice::warn_at(format_args!("Encountered {} template error{plural}.{list}", marked.len()), first.origin());
        }
        result
    }
}
