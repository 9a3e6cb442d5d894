//! Renders values against one set of variables.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;

use ferrible_value::{Error, ErrorKind, Result, Text, Value, notice};

use crate::eval::Run;
use crate::lazy::Purpose;
use crate::{Environment, Scope, limits};

const UNTRUSTED: &str = "Encountered untrusted template or expression.";

/// Cheap to make. It remembers the variables that it has rendered, so make a new one when the scope changes.
pub struct Templar<'a> {
    pub(crate) env: &'a Environment,
    pub(crate) scope: &'a dyn Scope,
    /// The same scope, when it is another host's, for containers to take with them.
    pub(crate) visited: Option<&'a Arc<dyn Scope>>,
    /// A variable that is being rendered has `None`.
    rendered: RefCell<HashMap<Text, Option<Value>, foldhash::fast::FixedState>>,
    own_activity: Activity,
    /// The first templar, when another one started this.
    root: Option<&'a Templar<'a>>,
}

/// What a templar shares with those that it starts for other scopes.
#[derive(Default)]
pub(crate) struct Activity {
    depth: Cell<u32>,
    /// Counts the calls that may answer differently next time: lookups, `random`, `now`.
    volatile_calls: Cell<u64>,
    /// The errors that have been replaced with markers.
    pub marked: RefCell<Vec<Error>>,
}

impl<'a> Templar<'a> {
    pub fn new(env: &'a Environment, scope: &'a dyn Scope) -> Templar<'a> {
        let (rendered, own_activity) = Default::default();
        Templar { env, scope, visited: None, rendered, own_activity, root: None }
    }

    /// A templar for other variables, whose lookups and depth count as this one's.
    pub fn with_scope<'b>(&'b self, scope: &'b dyn Scope) -> Templar<'b> {
        Templar { root: Some(self.root.unwrap_or(self)), ..Templar::new(self.env, scope) }
    }

    pub(crate) fn visiting<'b>(&'b self, scope: &'b Arc<dyn Scope>) -> Templar<'b> {
        Templar { visited: Some(scope), ..self.with_scope(&**scope) }
    }

    pub fn environment(&self) -> &'a Environment {
        self.env
    }

    pub fn scope(&self) -> &'a dyn Scope {
        self.scope
    }

    /// Renders every trusted template in the value, giving plain data. `omit` is dropped from containers, and comes
    /// back as [`Value::Omit`] when it is the whole value.
    pub fn render(&self, value: &Value) -> Result<Value> {
        self.outermost(|| self.finish(value, Purpose::Result))
    }

    /// Like [`Templar::render`], for a value that becomes a variable: vault values in it stay encrypted.
    pub fn render_to_store(&self, value: &Value) -> Result<Value> {
        self.outermost(|| self.finish(value, Purpose::Storage))
    }

    /// Evaluates an expression that is written without delimiters.
    pub fn evaluate(&self, expression: &Text) -> Result<Value> {
        self.evaluate_for(expression, false, Purpose::Result)
    }

    /// A variable's rendered value.
    pub fn variable(&self, name: &str) -> Result<Option<Value>> {
        self.scope.get(name).map(|raw| if raw.needs_rendering() { self.render(&raw) } else { Ok(raw) }).transpose()
    }

    pub(crate) fn evaluate_for(&self, expression: &Text, is_conditional: bool, purpose: Purpose) -> Result<Value> {
        let evaluate = || {
            if !expression.is_trusted() {
                return Err(Error::template(UNTRUSTED).with_help(
                    "Only text from playbooks, roles and variable files is evaluated, never a module's result or a \
                     computed string.",
                ));
            }
            let compiled = self.env.expression(expression, is_conditional)?;
            let value = self.nested(|| Run::new(self, compiled.1).evaluate(&compiled.0))?;
            self.finish(&value, purpose)
        };
        self.outermost(evaluate).map_err(|error| explain(error, "Error rendering expression").at(expression.origin()))
    }

    /// One template's value, in which containers may still be lazy.
    pub(crate) fn render_text(&self, text: &Text, marks_errors: bool) -> Result<Value> {
        let render = || {
            let template = self.env.inline_template(text)?;
            Run::new(self, template.mutates).marking_errors(marks_errors).render(&template)
        };
        self.nested(render).map_err(|error| explain(error, "Error rendering template").at(text.origin()))
    }

    /// A variable as a template sees it.
    pub(crate) fn lazy_variable(&self, name: &str) -> Result<Option<Value>> {
        match self.rendered.borrow().get(name) {
            Some(Some(known)) => return Ok(Some(known.clone())),
            Some(None) => {
                let message = format!("Recursive loop detected in template: '{name}' is defined in terms of itself.");
                return Err(Error::template(message));
            }
            None => {}
        }
        let raw = self.scope.get(name);
        if let (Some(choice), Some(raw)) = (&self.env.settings.on_untrusted, &raw) {
            Templar::notice_untrusted(raw, choice)?;
        }
        let raw = match raw {
            Some(raw) if raw.needs_rendering() && !matches!(raw, Value::Object(_)) => raw,
            plain => return Ok(plain),
        };
        let volatile_calls = self.volatile_calls();
        self.rendered.borrow_mut().insert(name.into(), None);
        let prepared = self.prepare(&raw);
        let mut rendered = self.rendered.borrow_mut();
        match (&prepared, rendered.get_mut(name)) {
            (Ok(value), Some(slot)) if volatile_calls == self.volatile_calls() => *slot = Some(value.clone()),
            _ => drop(rendered.remove(name)),
        }
        prepared.map(Some)
    }

    fn notice_untrusted(value: &Value, choice: &str) -> Result<()> {
        match value {
            Value::List(items) => items.iter().try_for_each(|item| Templar::notice_untrusted(item, choice))?,
            Value::Map(entries) => entries.values().try_for_each(|item| Templar::notice_untrusted(item, choice))?,
            Value::Str(text) if !text.is_trusted() && (text.contains("{{") || text.contains("{%")) => {
                if choice == "error" {
                    return Err(Error::template(UNTRUSTED).at(text.origin()));
                }
                notice::warn_at(UNTRUSTED, text.origin());
            }
            _ => {}
        }
        Ok(())
    }

    /// One more level of recursion, if the limit allows.
    pub(crate) fn nested<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let depth = &self.activity().depth;
        if depth.get() >= limits::DEPTH {
            return Err(Error::template("Recursive loop detected in template: maximum recursion depth exceeded"));
        }
        depth.set(depth.get() + 1);
        let result = limits::with_stack(work);
        depth.set(depth.get() - 1);
        result
    }

    /// A remembered container may have rendered a lookup into itself, and the next use must run that again.
    pub(crate) fn outermost<T>(&self, work: impl FnOnce() -> T) -> T {
        let volatile_calls = self.volatile_calls();
        let result = work();
        if volatile_calls != self.volatile_calls() {
            self.rendered.borrow_mut().retain(|_, value| value.is_none());
        }
        result
    }

    pub(crate) fn activity(&self) -> &Activity {
        &self.root.unwrap_or(self).own_activity
    }

    pub(crate) fn volatile_calls(&self) -> u64 {
        self.activity().volatile_calls.get()
    }

    /// Called before reading the controller's files, or running anything there.
    pub(crate) fn side_effect(&self) -> Result<()> {
        self.note_volatile();
        self.root_scope().before_side_effect()
    }

    pub(crate) fn root_scope(&self) -> &dyn Scope {
        self.root.unwrap_or(self).scope
    }

    /// Says that what is being rendered must not be remembered.
    pub(crate) fn note_volatile(&self) {
        self.activity().volatile_calls.set(self.volatile_calls() + 1);
    }
}

/// Says what was being done, for an error from an operator or method, which doesn't know.
pub(crate) fn explain(error: Error, doing: &str) -> Error {
    if error.kind() != ErrorKind::General {
        return error;
    }
    let origin = error.origin();
    error.context(doing).with_kind(ErrorKind::Template).at(origin)
}
