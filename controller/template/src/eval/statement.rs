//! Runs statements.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use ferrible_value::{Error, List, Result, Text, Value};

use super::objects::{Loop, Namespace};
use super::output::Output;
use super::{Outer, Run};
use crate::lazy::{Purpose, downcast};
use crate::limits;
use crate::syntax::tree::{Action, Expr, For, Statement, Target};

/// How a body ended.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flow {
    Finished,
    Break,
    Continue,
}

impl Run<'_> {
    pub(super) fn execute(&mut self, body: &[Statement], output: &mut Output) -> Result<Flow> {
        for statement in body {
            let flow = limits::with_stack(|| self.perform(&statement.action, output));
            let flow = flow.map_err(|error| statement.place.locate(error))?;
            if flow != Flow::Finished {
                return Ok(flow);
            }
        }
        Ok(Flow::Finished)
    }

    fn perform(&mut self, action: &Action, output: &mut Output) -> Result<Flow> {
        match action {
            // A template that extends another shows only its blocks, and those where the other puts them.
            Action::Text(_) | Action::Emit(_) | Action::Block(_) if self.is_muted() => {}
            Action::Text(text) => output.push_text(self.templar, text)?,
            Action::Emit(expr) if self.marks_errors => {
                let value = self.evaluate(expr).or_else(|error| self.templar.mark(error))?;
                output.push(self.templar, self.templar.finish(&value, Purpose::Display)?)?;
            }
            Action::Emit(expr) => output.push(self.templar, self.evaluate(expr)?)?,
            Action::If(branches, otherwise) => {
                for (place, condition, body) in branches {
                    if self.test(condition).map_err(|error| place.locate(error))? {
                        return self.execute(body, output);
                    }
                }
                return self.execute(otherwise, output);
            }
            Action::For(each) => {
                let items = self.evaluate(&each.items)?;
                self.run_loop(each, &items, self.here(), 0, output)?;
            }
            Action::Set(target, expr) => {
                let value = self.unmuted(|run| run.evaluate(expr))?;
                let is_literal = matches!(expr, Expr::Constant(_) | Expr::List(_) | Expr::Map(_));
                self.assign(target, self.owner.adopt_as(value, is_literal))?;
            }
            Action::With(bindings, body) => {
                let values = bindings.iter().map(|(_, expr)| self.evaluate(expr)).collect::<Result<Vec<_>>>()?;
                return self.in_frame(self.here(), |run| {
                    bindings.iter().zip(values).try_for_each(|((target, _), value)| run.assign(target, value))?;
                    run.execute(body, output)
                });
            }
            Action::Do(expr) => drop(self.evaluate(expr)?),
            Action::Block(name) => self.run_block(name, 0, output)?,
            Action::Extends(name) => self.extend(name)?,
            Action::Include { name, ignore_missing, with_context } => {
                self.include(name, *ignore_missing, *with_context, output)?;
            }
            Action::FromImport(module, names) => self.import_names(module, names)?,
            Action::Break => return Ok(Flow::Break),
            Action::Continue => return Ok(Flow::Continue),
        }
        Ok(Flow::Finished)
    }

    fn assign(&mut self, target: &Target, value: Value) -> Result<()> {
        match target {
            Target::Name(name) => self.bind(name, value),
            Target::Attribute(holder, name) => {
                let holder = self.evaluate(holder)?;
                let namespace = downcast::<Namespace>(&holder);
                let namespace =
                    namespace.ok_or_else(|| Error::new("cannot assign attribute on non-namespace object"))?;
                namespace.0.lock().insert(name, self.owner.adopt(value));
            }
            Target::Unpack(targets) => {
                let (items, wanted) = (self.templar.iterate(&value)?, targets.len());
                if items.len() != wanted {
                    let amount = if items.len() < wanted { "not enough" } else { "too many" };
                    let got = items.len();
                    return Err(Error::new(format_args!("{amount} values to unpack (expected {wanted}, got {got})")));
                }
                targets.iter().zip(&items).try_for_each(|(target, item)| self.assign(target, item.clone()))?;
            }
        }
        Ok(())
    }

    pub(super) fn run_loop(
        &mut self,
        each: &Arc<For>,
        items: &Value,
        outer: Outer,
        depth: usize,
        output: &mut Output,
    ) -> Result<()> {
        let items = self.templar.iterate(items)?;
        self.in_frame(outer, |run| {
            let items = run.filter_items(each, items)?;
            if items.is_empty() {
                return run.execute(&each.otherwise, output).map(drop);
            }
            let state = Arc::new(Loop::new(items.clone(), depth, each.recursive.then(|| (each.clone(), outer))));
            let frame = run.frame();
            run.frames[frame].locals.push((Text::from("loop"), Value::Object(state.clone())));
            for (index, item) in items.iter().enumerate() {
                state.index.store(index, Relaxed);
                run.frames[frame].locals.truncate(1);
                run.assign(&each.target, item.clone())?;
                if run.execute(&each.body, output)? == Flow::Break {
                    break;
                }
            }
            Ok(())
        })
    }

    fn filter_items(&mut self, each: &For, items: List) -> Result<List> {
        let Some(filter) = &each.filter else { return Ok(items) };
        self.in_frame(self.here(), |run| {
            let mut kept = Vec::new();
            for item in &items {
                run.assign(&each.target, item.clone())?;
                if run.test(filter)? {
                    kept.push(item.clone());
                }
            }
            Ok(kept.into())
        })
    }
}
