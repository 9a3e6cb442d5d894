//! Turns minijinja's syntax tree into ours, settling what can be settled once.

use std::sync::Arc;

use ferrible_value::{Error, Result, Source, Text, Value};
use itertools::Itertools;
use minijinja::machinery::{Span, ast};

use super::tree::{Action, Argument, Block, Expr, For, Macro, Place, Statement, Target, Template};
use crate::eval::objects::Nothing;
use crate::python::compare::Comparison;
use crate::python::container_methods::is_mutator;
use crate::python::operators::Operator;
use crate::{Environment, PluginKind, globals, limits};

pub(super) struct Lowering<'a> {
    env: &'a Environment,
    text: &'a str,
    newline: &'a str,
    place: Place,
    first_line: u32,
    depth: usize,
    blocks: Vec<Arc<Block>>,
    autoescapes: bool,
    /// Whether the macro being lowered names `varargs` and `kwargs`.
    extras: (bool, bool),
    pub embeds_templates: bool,
    pub mutates: bool,
}

impl<'a> Lowering<'a> {
    pub fn new(env: &'a Environment, text: &'a str, newline: &'a str, source: Option<Source>, first_line: u32) -> Self {
        Lowering {
            env,
            text,
            newline,
            place: Place { source, line: first_line },
            first_line,
            depth: 0,
            blocks: Vec::new(),
            autoescapes: false,
            extras: (false, false),
            embeds_templates: false,
            mutates: false,
        }
    }

    pub fn template(&mut self, root: &ast::Stmt) -> Result<Template> {
        let body = self.body(std::slice::from_ref(root))?;
        Ok(Template { body, blocks: std::mem::take(&mut self.blocks), mutates: self.mutates, ..Template::default() })
    }

    fn refuse(&self, reason: impl std::fmt::Display) -> Error {
        self.place.locate(Error::template(format_args!("Syntax error in template: {reason}")))
    }

    fn enter(&mut self, span: Span) -> Place {
        self.place.line = u32::from(span.start_line) + self.first_line - 1;
        self.place
    }

    fn body(&mut self, statements: &[ast::Stmt]) -> Result<Vec<Statement>> {
        let mut body = Vec::with_capacity(statements.len());
        for statement in statements {
            match statement {
                ast::Stmt::Template(root) => body.extend(self.body(&root.children)?),
                ast::Stmt::AutoEscape(block) => {
                    self.enter(block.span());
                    let enabled =
                        block.enabled.as_const().ok_or_else(|| self.refuse("autoescape takes true or false"))?;
                    let outer = std::mem::replace(&mut self.autoescapes, enabled.is_true());
                    body.extend(self.body(&block.body)?);
                    self.autoescapes = outer;
                }
                _ => body.push(self.statement(statement)?),
            }
        }
        Ok(body)
    }

    fn statement(&mut self, statement: &ast::Stmt) -> Result<Statement> {
        use ast::Stmt::*;
        let (place, action) = match statement {
            Template(_) | AutoEscape(_) => {
                (self.place, Action::With(Vec::new(), self.body(std::slice::from_ref(statement))?))
            }
            EmitRaw(raw) => (self.enter(raw.span()), Action::Text(raw.raw.replace('\n', self.newline).into())),
            EmitExpr(emit) => (self.enter(emit.span()), Action::Emit(self.emitted(&emit.expr)?)),
            IfCond(first) => (self.enter(first.span()), self.branches(first)?),
            ForLoop(each) => (self.enter(each.span()), self.for_loop(each)?),
            Set(set) => (self.enter(set.span()), Action::Set(self.target(&set.target)?, self.expression(&set.expr)?)),
            SetBlock(set) => (
                self.enter(set.span()),
                Action::Set(self.target(&set.target)?, self.capture(set.filter.as_ref(), &set.body)?),
            ),
            FilterBlock(block) => {
                (self.enter(block.span()), Action::Emit(self.capture(Some(&block.filter), &block.body)?))
            }
            WithBlock(with) => {
                let place = self.enter(with.span());
                let bind = |(target, value): &(_, _)| Ok((self.target(target)?, self.expression(value)?));
                let bindings = with.assignments.iter().map(bind).collect::<Result<_>>()?;
                (place, Action::With(bindings, self.body(&with.body)?))
            }
            Macro(declared) => {
                (self.enter(declared.span()), Action::Set(Target::Name(declared.name.into()), self.macro_of(declared)?))
            }
            CallBlock(block) => {
                let place = self.enter(block.span());
                let mut call = self.call(&block.call)?;
                if let Expr::Call(_, arguments) | Expr::Method(_, arguments) = &mut call {
                    arguments.push(Argument::Keyword("caller".into(), self.macro_of(&block.macro_decl)?));
                }
                (place, Action::Emit(call))
            }
            Do(statement) => {
                let place = self.extension(statement.span(), "do", self.env.settings.allows_do)?;
                let items = statement.call.args.iter().filter_map(|argument| match argument {
                    ast::CallArg::Pos(item) => Some(self.expression(item)),
                    _ => None,
                });
                (place, Action::Do(Expr::Tuple(items.collect::<Result<_>>()?)))
            }
            Break(tag) => (self.extension(tag.span(), "break", self.env.settings.allows_loop_controls)?, Action::Break),
            Continue(tag) => {
                (self.extension(tag.span(), "continue", self.env.settings.allows_loop_controls)?, Action::Continue)
            }
            Block(block) => (self.enter(block.span()), self.block(block)?),
            Extends(extends) => (self.enter(extends.span()), Action::Extends(self.other_template(&extends.name)?)),
            Include(include) => {
                let place = self.enter(include.span());
                let with_context = !self.ends_with_context(include.span(), "without");
                let name = self.other_template(&include.name)?;
                (place, Action::Include { name, ignore_missing: include.ignore_missing, with_context })
            }
            Import(import) => (
                self.enter(import.span()),
                Action::Set(self.target(&import.name)?, self.import(&import.expr, import.span())?),
            ),
            FromImport(import) => {
                let place = self.enter(import.span());
                let names =
                    import.names.iter().map(|(name, alias)| (name_of(name), name_of(alias.as_ref().unwrap_or(name))));
                (place, Action::FromImport(self.import(&import.expr, import.span())?, names.collect()))
            }
        };
        Ok(Statement { place, action })
    }

    fn extension(&mut self, span: Span, tag: &str, is_enabled: bool) -> Result<Place> {
        let place = self.enter(span);
        if is_enabled { Ok(place) } else { Err(self.refuse(format_args!("Encountered unknown tag '{tag}'."))) }
    }

    fn emitted(&mut self, expr: &ast::Expr) -> Result<Expr> {
        let is_markup = matches!(expr, ast::Expr::Filter(filter) if matches!(filter.name, "safe" | "e" | "escape"));
        let value = self.expression(expr)?;
        if self.autoescapes && !is_markup {
            return Ok(Expr::Apply(self.env.callee(PluginKind::Filter, "escape"), vec![Argument::Positional(value)]));
        }
        Ok(value)
    }

    fn branches(&mut self, mut branch: &ast::Spanned<ast::IfCond>) -> Result<Action> {
        let mut branches = Vec::new();
        loop {
            branches.push((self.enter(branch.span()), self.expression(&branch.expr)?, self.body(&branch.true_body)?));
            match branch.false_body.as_slice() {
                [ast::Stmt::IfCond(next)] => branch = next,
                otherwise => return Ok(Action::If(branches, self.body(otherwise)?)),
            }
        }
    }

    fn for_loop(&mut self, each: &ast::ForLoop) -> Result<Action> {
        Ok(Action::For(Arc::new(For {
            target: self.target(&each.target)?,
            items: self.expression(&each.iter)?,
            filter: each.filter_expr.as_ref().map(|filter| self.expression(filter)).transpose()?,
            recursive: each.recursive,
            body: self.body(&each.body)?,
            otherwise: self.body(&each.else_body)?,
        })))
    }

    fn block(&mut self, block: &ast::Block) -> Result<Action> {
        let body = self.body(&block.body)?;
        self.blocks.push(Arc::new(Block { name: block.name.into(), required: block.required, body }));
        Ok(Action::Block(block.name.into()))
    }

    /// What another template does to its containers can't be known here.
    fn other_template(&mut self, name: &ast::Expr) -> Result<Expr> {
        self.mutates = true;
        self.expression(name)
    }

    fn import(&mut self, name: &ast::Expr, span: Span) -> Result<Expr> {
        Ok(Expr::Import { name: self.other_template(name)?.into(), with_context: self.ends_with_context(span, "with") })
    }

    /// The parser accepts `with context` and `without context`, and records neither.
    fn ends_with_context(&self, span: Span, preposition: &str) -> bool {
        let before = self.text.get(..span.end_offset as usize).and_then(|text| text.strip_suffix("context"));
        before.is_some_and(|before| before.trim_end().ends_with(preposition))
    }

    fn capture(&mut self, filters: Option<&ast::Expr>, body: &[ast::Stmt]) -> Result<Expr> {
        match filters {
            Some(ast::Expr::Filter(filter)) => {
                let subject = self.capture(filter.expr.as_ref(), body)?;
                self.apply(PluginKind::Filter, filter.name, subject, &filter.args)
            }
            _ => Ok(Expr::Capture(self.body(body)?)),
        }
    }

    fn macro_of(&mut self, declared: &ast::Macro) -> Result<Expr> {
        let required = declared.args.len().saturating_sub(declared.defaults.len());
        let defaults = std::iter::repeat_n(None, required).chain(declared.defaults.iter().map(Some));
        let mut parameters = Vec::new();
        for (name, default) in declared.args.iter().zip(defaults) {
            parameters.push((name_of(name), default.map(|default| self.expression(default)).transpose()?));
        }
        let outer = std::mem::take(&mut self.extras);
        let body = self.body(&declared.body)?;
        let (takes_varargs, takes_kwargs) = self.extras;
        self.extras = (outer.0 || takes_varargs, outer.1 || takes_kwargs);
        Ok(Expr::Macro(Arc::new(Macro { name: declared.name.into(), parameters, takes_varargs, takes_kwargs, body })))
    }

    fn target(&mut self, target: &ast::Expr) -> Result<Target> {
        match target {
            ast::Expr::Var(name) => Ok(Target::Name(name.id.into())),
            ast::Expr::GetAttr(field) => Ok(Target::Attribute(self.expression(&field.expr)?, field.name.into())),
            ast::Expr::List(list) => {
                list.items.iter().map(|item| self.target(item)).collect::<Result<_>>().map(Target::Unpack)
            }
            other => Err(self.refuse(format_args!("can't assign to a {}", other.description()))),
        }
    }

    pub fn expression(&mut self, expr: &ast::Expr) -> Result<Expr> {
        if self.depth == limits::EXPRESSION_DEPTH {
            return Err(self.refuse(format_args!("an expression nests more than {} deep", limits::EXPRESSION_DEPTH)));
        }
        self.depth += 1;
        let lowered = limits::with_stack(|| self.node(expr));
        self.depth -= 1;
        lowered
    }

    fn node(&mut self, expr: &ast::Expr) -> Result<Expr> {
        use ast::Expr::*;
        Ok(match expr {
            Const(constant) => self.constant(&constant.value),
            Var(variable) => {
                self.extras.0 |= variable.id == "varargs";
                self.extras.1 |= variable.id == "kwargs";
                Expr::Variable(variable.id.into(), globals::fallback(variable.id))
            }
            GetAttr(field) => {
                self.mutates |= is_mutator(field.name);
                Expr::Attribute(self.expression(&field.expr)?.into(), field.name.into())
            }
            GetItem(item) => Expr::Item(self.pair(&item.expr, &item.subscript_expr)?),
            Slice(slice) => Expr::Slice(Box::new([
                self.expression(&slice.expr)?,
                self.optional(slice.start.as_ref(), Value::None)?,
                self.optional(slice.stop.as_ref(), Value::None)?,
                self.optional(slice.step.as_ref(), Value::None)?,
            ])),
            UnaryOp(unary) => match unary.op {
                ast::UnaryOpKind::Not => Expr::Not(self.expression(&unary.expr)?.into()),
                ast::UnaryOpKind::Neg => Expr::Negate(self.expression(&unary.expr)?.into()),
            },
            BinOp(binary) => self.binary(binary)?,
            Compare(chain) => {
                let first = self.expression(&chain.expr)?;
                let links = chain.ops.iter().map(|link| Ok((comparison(&link.op), self.expression(&link.expr)?)));
                Expr::Compare(first.into(), links.collect::<Result<_>>()?)
            }
            IfExpr(choice) => Expr::Conditional(Box::new([
                self.expression(&choice.test_expr)?,
                self.expression(&choice.true_expr)?,
                self.optional(choice.false_expr.as_ref(), Value::Object(Arc::new(Nothing)))?,
            ])),
            Filter(filter) => {
                let subject = self.optional(filter.expr.as_ref(), Value::None)?;
                self.apply(PluginKind::Filter, filter.name, subject, &filter.args)?
            }
            Test(test) => {
                let subject = self.expression(&test.expr)?;
                self.apply(PluginKind::Test, test.name, subject, &test.args)?
            }
            Call(call) => self.call(call)?,
            List(list) => {
                let items = self.expressions(&list.items)?;
                let constants =
                    items.iter().map(|item| if let Expr::Constant(value) = item { Some(value) } else { None });
                constants.collect::<Option<Value>>().map_or(Expr::List(items), Expr::Constant)
            }
            Tuple(tuple) => Expr::Tuple(self.expressions(&tuple.items)?),
            Map(map) if map.keys.is_empty() => Expr::Constant(ferrible_value::Map::new().into()),
            Map(map) => {
                Expr::Map(self.expressions(&map.keys)?.into_iter().zip(self.expressions(&map.values)?).collect())
            }
        })
    }

    fn constant(&self, value: &minijinja::Value) -> Expr {
        use minijinja::value::ValueKind;
        if let Some(text) = value.as_str() {
            let marked = Text::from(text).trusted();
            let is_embedded = self.embeds_templates && marked.is_template();
            return if is_embedded { Expr::Embedded(marked) } else { Expr::Constant(marked.untrusted().into()) };
        }
        Expr::Constant(match value.kind() {
            ValueKind::Bool => value.is_true().into(),
            ValueKind::Number if value.is_integer() => u128::try_from(value.clone()).ok().into(),
            ValueKind::Number => f64::try_from(value.clone()).ok().into(),
            _ => Value::None,
        })
    }

    fn binary(&mut self, binary: &ast::BinOp) -> Result<Expr> {
        use ast::BinOpKind::*;
        let operands = self.pair(&binary.left, &binary.right)?;
        let compare = |comparison, operands: Box<[Expr; 2]>| {
            let [left, right] = *operands;
            Expr::Compare(left.into(), vec![(comparison, right)])
        };
        Ok(match binary.op {
            ScAnd => Expr::And(operands),
            ScOr => Expr::Or(operands),
            Concat => match *operands {
                [Expr::Concatenate(mut parts), last] => {
                    parts.push(last);
                    Expr::Concatenate(parts)
                }
                parts => Expr::Concatenate(parts.into()),
            },
            Add => Expr::Binary(Operator::Add, operands),
            Sub => Expr::Binary(Operator::Subtract, operands),
            Mul => Expr::Binary(Operator::Multiply, operands),
            Div => Expr::Binary(Operator::Divide, operands),
            FloorDiv => Expr::Binary(Operator::FloorDivide, operands),
            Rem => Expr::Binary(Operator::Remainder, operands),
            Pow => Expr::Binary(Operator::Power, operands),
            Eq => compare(Comparison::Equal, operands),
            Ne => compare(Comparison::NotEqual, operands),
            Lt => compare(Comparison::Less, operands),
            Lte => compare(Comparison::LessOrEqual, operands),
            Gt => compare(Comparison::Greater, operands),
            Gte => compare(Comparison::GreaterOrEqual, operands),
            In => compare(Comparison::In, operands),
        })
    }

    fn call(&mut self, call: &ast::Call) -> Result<Expr> {
        let callee = self.expression(&call.expr)?;
        let outer = self.embeds_templates;
        let is_lookup = matches!(&callee, Expr::Variable(name, _) if globals::is_lookup(name));
        self.embeds_templates |= is_lookup && self.env.settings.allow_embedded_templates;
        let lowered = match callee {
            Expr::Attribute(receiver, name) => Expr::Method(name, self.arguments(Some(*receiver), &call.args)?),
            callee => Expr::Call(callee.into(), self.arguments(None, &call.args)?),
        };
        self.embeds_templates = outer;
        Ok(lowered)
    }

    fn apply(&mut self, kind: PluginKind, name: &str, subject: Expr, arguments: &[ast::CallArg]) -> Result<Expr> {
        Ok(Expr::Apply(self.env.callee(kind, name), self.arguments(Some(subject), arguments)?))
    }

    fn arguments(&mut self, first: Option<Expr>, arguments: &[ast::CallArg]) -> Result<Vec<Argument>> {
        let keywords = arguments
            .iter()
            .filter_map(|argument| if let ast::CallArg::Kwarg(name, _) = argument { Some(name) } else { None });
        if let Some(name) = keywords.duplicates().next() {
            return Err(self.refuse(format_args!("keyword argument repeated: {name}")));
        }
        let rest = arguments.iter().map(|argument| match argument {
            ast::CallArg::Pos(value) => self.expression(value).map(Argument::Positional),
            ast::CallArg::Kwarg(name, value) => Ok(Argument::Keyword((*name).into(), self.expression(value)?)),
            ast::CallArg::PosSplat(value) => self.expression(value).map(Argument::Splat),
            ast::CallArg::KwargSplat(value) => self.expression(value).map(Argument::KeywordSplat),
        });
        first.map(|first| Ok(Argument::Positional(first))).into_iter().chain(rest).collect()
    }

    fn expressions(&mut self, items: &[ast::Expr]) -> Result<Vec<Expr>> {
        items.iter().map(|item| self.expression(item)).collect()
    }

    fn pair(&mut self, left: &ast::Expr, right: &ast::Expr) -> Result<Box<[Expr; 2]>> {
        Ok(Box::new([self.expression(left)?, self.expression(right)?]))
    }

    fn optional(&mut self, expr: Option<&ast::Expr>, absent: Value) -> Result<Expr> {
        expr.map_or(Ok(Expr::Constant(absent)), |expr| self.expression(expr))
    }
}

fn name_of(expr: &ast::Expr) -> Text {
    if let ast::Expr::Var(variable) = expr { variable.id.into() } else { Text::default() }
}

fn comparison(kind: &ast::CompareOpKind) -> Comparison {
    match kind {
        ast::CompareOpKind::Eq => Comparison::Equal,
        ast::CompareOpKind::Ne => Comparison::NotEqual,
        ast::CompareOpKind::Lt => Comparison::Less,
        ast::CompareOpKind::Lte => Comparison::LessOrEqual,
        ast::CompareOpKind::Gt => Comparison::Greater,
        ast::CompareOpKind::Gte => Comparison::GreaterOrEqual,
        ast::CompareOpKind::In => Comparison::In,
        ast::CompareOpKind::NotIn => Comparison::NotIn,
    }
}
