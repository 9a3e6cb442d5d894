//! What a template needs, found without running it.

use std::path::Path;

use ferrible_value::{Error, Origin, Result, Text, Value};

use crate::syntax::tree::{Action, Argument, Expr, Statement, Target};
use crate::{Environment, PluginKind, Syntax, globals};

/// Each name is listed once, in order of first use, whether or not its branch would be taken.
#[derive(Default, Debug)]
pub struct Analysis {
    /// The variables that are read, without those that the template sets itself, and without globals such as `range`.
    pub variables: Vec<Text>,
    /// Includes the names given to `map`, `select`, `lookup` and their kin, when they are constants.
    pub plugins: Vec<PluginUse>,
}

#[derive(Debug)]
pub struct PluginUse {
    pub kind: PluginKind,
    pub name: Text,
    pub origin: Option<Origin>,
}

impl Analysis {
    /// An error for each plugin that neither is built in nor has a provider.
    pub fn unknown_plugins(&self, env: &Environment) -> Result<Vec<Error>> {
        let mut errors = Vec::new();
        for PluginUse { kind, name, origin } in &self.plugins {
            if !env.has_plugin(*kind, name)? {
                errors.push(env.callee(*kind, name).unknown().at(*origin));
            }
        }
        Ok(errors)
    }
}

impl Environment {
    /// A string with `{{ }}` in it. A syntax error is an error, as in the other two.
    pub fn analyze_template(&self, text: &Text) -> Result<Analysis> {
        let template = self.inline_template(text).map_err(|error| error.at(text.origin()))?;
        Ok(Walk::over(text.origin(), |walk| walk.body(&template.body)))
    }

    /// An expression or conditional, which may also be written as a template.
    pub fn analyze_expression(&self, text: &Text) -> Result<Analysis> {
        if crate::conditional::is_template_whole(text) {
            return self.analyze_template(text);
        }
        let compiled = self.expression(text, true).map_err(|error| error.at(text.origin()))?;
        Ok(Walk::over(text.origin(), |walk| walk.expression(&compiled.0)))
    }

    /// A template file, without those that it includes.
    pub fn analyze_file(&self, path: &Path, syntax: &Syntax) -> Result<Analysis> {
        let template = self.file_template(path, syntax, false)?;
        Ok(Walk::over(None, |walk| {
            walk.body(&template.body);
            template.blocks.iter().for_each(|block| walk.within(&["super", "self"], &block.body));
        }))
    }
}

#[derive(Default)]
struct Walk {
    found: Analysis,
    locals: Vec<Text>,
    origin: Option<Origin>,
}

impl Walk {
    fn over(origin: Option<Origin>, visit: impl FnOnce(&mut Walk)) -> Analysis {
        let mut walk = Walk { origin, ..Walk::default() };
        visit(&mut walk);
        walk.found
    }

    fn scoped(&mut self, visit: impl FnOnce(&mut Walk)) {
        let outer = self.locals.len();
        visit(self);
        self.locals.truncate(outer);
    }

    fn within(&mut self, names: &[&str], body: &[Statement]) {
        self.scoped(|walk| {
            walk.locals.extend(names.iter().copied().map(Text::from));
            walk.body(body);
        });
    }

    fn body(&mut self, body: &[Statement]) {
        for Statement { place, action } in body {
            self.origin = place.origin().or(self.origin);
            crate::limits::with_stack(|| self.action(action));
        }
    }

    fn action(&mut self, action: &Action) {
        match action {
            Action::Emit(expr) | Action::Do(expr) | Action::Extends(expr) | Action::Include { name: expr, .. } => {
                self.expression(expr)
            }
            Action::If(branches, otherwise) => {
                for (place, condition, body) in branches {
                    self.origin = place.origin().or(self.origin);
                    self.expression(condition);
                    self.body(body);
                }
                self.body(otherwise);
            }
            Action::For(each) => self.scoped(|walk| {
                walk.expression(&each.items);
                walk.target(&each.target);
                walk.expressions(&each.filter);
                walk.within(&["loop"], &each.body);
                walk.body(&each.otherwise);
            }),
            Action::Set(target, expr) => {
                self.expression(expr);
                self.target(target);
            }
            Action::With(bindings, body) => self.scoped(|walk| {
                walk.expressions(bindings.iter().map(|(_, expr)| expr));
                bindings.iter().for_each(|(target, _)| walk.target(target));
                walk.body(body);
            }),
            Action::FromImport(module, names) => {
                self.expression(module);
                self.locals.extend(names.iter().map(|(_, alias)| alias.clone()));
            }
            Action::Text(_) | Action::Block(_) | Action::Break | Action::Continue => {}
        }
    }

    fn target(&mut self, target: &Target) {
        match target {
            Target::Name(name) => self.locals.push(name.clone()),
            Target::Attribute(holder, _) => self.expression(holder),
            Target::Unpack(targets) => targets.iter().for_each(|target| self.target(target)),
        }
    }

    fn expressions<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) {
        exprs.into_iter().for_each(|expr| crate::limits::with_stack(|| self.expression(expr)));
    }

    fn expression(&mut self, expr: &Expr) {
        match expr {
            Expr::Constant(_) | Expr::Embedded(_) => {}
            Expr::Variable(name, fallback) => {
                if matches!(fallback, Value::Undefined(_))
                    && !self.locals.contains(name)
                    && !self.found.variables.contains(name)
                {
                    self.found.variables.push(name.clone());
                }
            }
            Expr::Attribute(inner, _) | Expr::Not(inner) | Expr::Negate(inner) | Expr::Import { name: inner, .. } => {
                self.expressions([&**inner]);
            }
            Expr::Item(pair) | Expr::And(pair) | Expr::Or(pair) | Expr::Binary(_, pair) => self.expressions(&**pair),
            Expr::Conditional(parts) => self.expressions(&**parts),
            Expr::Slice(parts) => self.expressions(&**parts),
            Expr::Concatenate(items) | Expr::List(items) | Expr::Tuple(items) => self.expressions(items),
            Expr::Map(entries) => self.expressions(entries.iter().flat_map(|(key, value)| [key, value])),
            Expr::Compare(first, links) => {
                self.expressions([&**first].into_iter().chain(links.iter().map(|(_, next)| next)))
            }
            Expr::Method(_, arguments) => self.arguments(arguments),
            Expr::Apply(callee, arguments) => {
                self.arguments(arguments);
                self.plugin(callee.kind, &callee.name);
                match (callee.kind, callee.builtin.map(|builtin| builtin.names[0])) {
                    (PluginKind::Filter, Some("map")) => self.named(PluginKind::Filter, arguments.get(1)),
                    (PluginKind::Filter, Some("select" | "reject")) => self.named(PluginKind::Test, arguments.get(1)),
                    (PluginKind::Filter, Some("selectattr" | "rejectattr")) => {
                        self.named(PluginKind::Test, arguments.get(2))
                    }
                    _ => {}
                }
            }
            Expr::Call(callee, arguments) => {
                self.expressions([&**callee]);
                self.arguments(arguments);
                if matches!(&**callee, Expr::Variable(name, _) if globals::is_lookup(name)) {
                    self.named(PluginKind::Lookup, arguments.first());
                }
            }
            Expr::Capture(body) => self.within(&[], body),
            Expr::Macro(definition) => self.scoped(|walk| {
                walk.locals.extend(definition.parameters.iter().map(|(name, _)| name.clone()));
                walk.expressions(definition.parameters.iter().flat_map(|(_, default)| default));
                walk.within(&[&definition.name, "caller", "varargs", "kwargs"], &definition.body);
            }),
        }
    }

    fn arguments(&mut self, arguments: &[Argument]) {
        use Argument::*;
        self.expressions(
            arguments.iter().map(|(Positional(expr) | Keyword(_, expr) | Splat(expr) | KeywordSplat(expr))| expr),
        );
    }

    fn named(&mut self, kind: PluginKind, argument: Option<&Argument>) {
        if let Some(Argument::Positional(Expr::Constant(Value::Str(name)))) = argument {
            self.plugin(kind, name);
        }
    }

    fn plugin(&mut self, kind: PluginKind, name: &Text) {
        if !self.found.plugins.iter().any(|known| known.kind == kind && known.name == *name) {
            self.found.plugins.push(PluginUse { kind, name: name.clone(), origin: self.origin });
        }
    }
}
