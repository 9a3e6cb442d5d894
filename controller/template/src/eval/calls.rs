//! Calls of filters, tests, methods, functions and macros.

use std::sync::Arc;

use ferrible_value::{Error, Map, Result, Text, Value};
use smallvec::SmallVec;

use super::Run;
use super::objects::{BlockReference, Closure, Function, Joiner, Loop};
use super::output::Output;
use crate::builtin::{Call, expected};
use crate::lazy::{Container, catch_undefined, downcast};
use crate::python::{access, tuple};
use crate::syntax::tree::{Argument, Callee, Expr, Macro};

#[derive(Default)]
struct Arguments {
    positional: SmallVec<[Value; 4]>,
    keywords: Vec<(Text, Value)>,
}

impl Arguments {
    /// The first `kept` arguments, which is to say a method's receiver, keep their identity.
    fn copy_literals(&mut self, kept: usize) {
        for argument in self.positional.iter_mut().skip(kept).chain(self.keywords.iter_mut().map(|(_, value)| value)) {
            if let Some(literal) = downcast::<Container>(argument).filter(|container| container.is_literal) {
                *argument = literal.snapshot();
            }
        }
    }
}

impl Run<'_> {
    fn arguments(&mut self, written: &[Argument], given: &mut Arguments) -> Result<()> {
        for argument in written {
            match argument {
                Argument::Positional(expr) => given.positional.push(self.evaluate(expr)?),
                Argument::Keyword(name, expr) => given.keywords.push((name.clone(), self.evaluate(expr)?)),
                Argument::Splat(expr) => {
                    given.positional.extend(self.templar.iterate(&self.evaluate(expr)?)?.iter().cloned())
                }
                Argument::KeywordSplat(expr) => match self.templar.open(&self.evaluate(expr)?)? {
                    Value::Map(map) => {
                        given.keywords.extend(map.iter().map(|(key, value)| (key.to_text(), value.clone())))
                    }
                    other => return Err(expected("a mapping after **", &other)),
                },
            }
        }
        Ok(())
    }

    pub(super) fn apply(&mut self, callee: &Callee, written: &[Argument]) -> Result<Value> {
        let mut given = Arguments::default();
        self.arguments(written, &mut given)?;
        callee.call(self.templar, &given.positional, &given.keywords)
    }

    pub(super) fn call(&mut self, callee: &Expr, written: &[Argument]) -> Result<Value> {
        let callee = self.evaluate(callee)?;
        let mut given = Arguments::default();
        self.arguments(written, &mut given)?;
        given.copy_literals(0);
        self.call_value(&callee, given)
    }

    pub(super) fn call_method(&mut self, name: &Value, written: &[Argument]) -> Result<Value> {
        let mut given = Arguments::default();
        self.arguments(written, &mut given)?;
        given.copy_literals(1);
        if let Some(method) = access::method(&given.positional[0], name.as_str().unwrap_or_default()) {
            return catch_undefined((method.run)(Call::new(self.templar, &given.positional, &given.keywords)));
        }
        let callee = access::attribute(self.templar, &given.positional.remove(0), name)?;
        self.call_value(&callee, given)
    }

    fn call_value(&mut self, callee: &Value, mut given: Arguments) -> Result<Value> {
        if let Some(function) = downcast::<Function>(callee) {
            given.positional.insert_many(0, function.receiver.clone());
            let result =
                catch_undefined((function.builtin.run)(Call::new(self.templar, &given.positional, &given.keywords)))?;
            if let Some(namespace) = downcast::<super::objects::Namespace>(&result) {
                namespace.adopt_all(self.owner);
            }
            return Ok(result);
        }
        if let Some(joiner) = downcast::<Joiner>(callee) {
            return Ok(joiner.next());
        }
        if let Value::Undefined(_) = callee {
            return Ok(callee.clone());
        }
        let mut output = Output::default();
        self.templar.nested(|| self.unmuted(|run| run.call_template_code(callee, given, &mut output)))?;
        Ok(output.into_value())
    }

    fn call_template_code(&mut self, callee: &Value, given: Arguments, output: &mut Output) -> Result<()> {
        if let Some(closure) = downcast::<Closure>(callee) {
            self.in_frame(closure.outer, |run| {
                run.bind_parameters(&closure.definition, given)?;
                run.execute(&closure.definition.body, output).map(drop)
            })
        } else if let Some(block) = downcast::<BlockReference>(callee) {
            self.run_block(&block.name, block.level, output)
        } else if let Some(state) = downcast::<Loop>(callee) {
            let (Some((each, outer)), [items]) = (&state.recursion, given.positional.as_slice()) else {
                return Err(Error::new("only a loop marked 'recursive' can be called, and with one argument"));
            };
            self.run_loop(each, items, *outer, state.depth + 1, output)
        } else {
            Err(Error::new(format_args!("'{}' object is not callable", callee.type_name())))
        }
    }

    fn bind_parameters(&mut self, definition: &Arc<Macro>, given: Arguments) -> Result<()> {
        let Arguments { positional, mut keywords } = given;
        let mut positional = positional.into_iter();
        let mut take_keyword = |name: &str| Some(keywords.remove(keywords.iter().position(|(key, _)| key == name)?).1);
        for (name, default) in &definition.parameters {
            let value = match (positional.next().or_else(|| take_keyword(name)), default) {
                (Some(value), _) => value,
                (None, Some(default)) => self.evaluate(default)?,
                (None, None) => Value::Undefined(Error::undefined(format_args!("parameter '{name}' was not provided"))),
            };
            self.bind(name, value);
        }
        if let Some(caller) = take_keyword("caller") {
            self.bind(&"caller".into(), caller);
        }
        let name = &definition.name;
        if definition.takes_varargs {
            self.bind(&"varargs".into(), tuple(positional.collect()));
        } else if positional.next().is_some() {
            let count = definition.parameters.len();
            return Err(Error::new(format_args!("macro '{name}' takes not more than {count} argument(s)")));
        }
        if definition.takes_kwargs {
            self.bind(&"kwargs".into(), keywords.into_iter().collect::<Map>().into());
        } else if let Some((keyword, _)) = keywords.first() {
            return Err(Error::new(format_args!("macro '{name}' takes no keyword argument '{keyword}'")));
        }
        Ok(())
    }
}
