//! Evaluates expressions.

use std::sync::Arc;

use ferrible_value::{Map, Result, Value, notice};

use super::Run;
use super::objects::Closure;
use super::output::{self, Output};
use crate::limits;
use crate::python::compare::Comparison;
use crate::python::{access, operators, tuple};
use crate::syntax::tree::Expr;

impl Run<'_> {
    #[inline]
    pub fn evaluate(&mut self, expr: &Expr) -> Result<Value> {
        match expr {
            Expr::Constant(value) => Ok(value.clone()),
            _ => limits::with_stack(|| self.compute(expr)),
        }
    }

    pub(super) fn test(&mut self, condition: &Expr) -> Result<bool> {
        self.templar.is_true(&self.evaluate(condition)?)
    }

    fn compute(&mut self, expr: &Expr) -> Result<Value> {
        let templar = self.templar;
        match expr {
            Expr::Constant(value) => Ok(value.clone()),
            Expr::Variable(name, fallback) => Ok(self.variable(name)?.unwrap_or_else(|| fallback.clone())),
            Expr::Attribute(holder, name) => access::attribute(templar, &self.evaluate(holder)?, name),
            Expr::Item(parts) => access::item(templar, &self.evaluate(&parts[0])?, &self.evaluate(&parts[1])?),
            Expr::Slice(parts) => {
                let parts = self.evaluate_all(&**parts)?;
                access::slice(templar, &parts[0], [&parts[1], &parts[2], &parts[3]])
            }
            Expr::Not(operand) => Ok((!self.test(operand)?).into()),
            Expr::Negate(operand) => operators::negate(&templar.resolve(&self.evaluate(operand)?)?),
            Expr::And(operands) | Expr::Or(operands) => {
                let left = self.evaluate(&operands[0])?;
                if templar.is_true(&left)? == matches!(expr, Expr::Or(_)) {
                    Ok(left)
                } else {
                    self.evaluate(&operands[1])
                }
            }
            Expr::Binary(operator, operands) => {
                operator.apply(templar, &self.evaluate(&operands[0])?, &self.evaluate(&operands[1])?)
            }
            Expr::Concatenate(parts) => self.concatenate(parts),
            Expr::Compare(first, links) => self.compare(first, links).map(Value::Bool),
            Expr::Conditional(parts) => {
                let taken = if self.test(&parts[0])? { 1 } else { 2 };
                self.evaluate(&parts[taken])
            }
            Expr::Apply(callee, arguments) => self.apply(callee, arguments),
            Expr::Call(callee, arguments) => self.call(callee, arguments),
            Expr::Method(name, arguments) => self.call_method(name, arguments),
            Expr::List(items) => self.evaluate_all(items).map(Value::from),
            Expr::Tuple(items) => self.evaluate_all(items).map(tuple),
            Expr::Map(entries) => {
                let entry = |(key, value): &(Expr, Expr)| {
                    Ok((access::key(templar, &self.evaluate(key)?)?, self.evaluate(value)?))
                };
                entries.iter().map(entry).collect::<Result<Map>>().map(Value::Map)
            }
            Expr::Capture(body) => {
                let mut output = Output::default();
                self.in_frame(self.here(), |run| run.execute(body, &mut output))?;
                Ok(output.into_value())
            }
            Expr::Macro(definition) => {
                Ok(Value::Object(Arc::new(Closure { definition: definition.clone(), outer: self.close_over() })))
            }
            Expr::Import { name, with_context } => self.import(name, *with_context),
            Expr::Embedded(text) => {
                notice::warn(
                    "Jinja constant strings should not contain embedded templates. This feature will be disabled by \
                     default in ansible-core 2.23.",
                );
                templar.prepare(&text.into())
            }
        }
    }

    fn evaluate_all(&mut self, items: &[Expr]) -> Result<Vec<Value>> {
        items.iter().map(|item| self.evaluate(item)).collect()
    }

    fn concatenate(&mut self, parts: &[Expr]) -> Result<Value> {
        let mut text = String::with_capacity(64);
        for part in parts {
            output::append(&mut text, &self.templar.resolve(&self.evaluate(part)?)?)?;
        }
        Ok(text.into())
    }

    fn compare(&mut self, first: &Expr, links: &[(Comparison, Expr)]) -> Result<bool> {
        let mut left = self.evaluate(first)?;
        for (comparison, right) in links {
            let right = self.evaluate(right)?;
            if !comparison.holds(self.templar, &left, &right)? {
                return Ok(false);
            }
            left = right;
        }
        Ok(true)
    }
}
