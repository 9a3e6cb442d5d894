//! A compiled template.

use std::sync::Arc;

use ferrible_value::{Error, Origin, Source, Text, Value};

use crate::builtin::Builtin;
use crate::python::compare::Comparison;
use crate::python::operators::Operator;
use crate::{PluginKind, Syntax};

#[derive(Default)]
pub(crate) struct Template {
    pub body: Vec<Statement>,
    pub blocks: Vec<Arc<Block>>,
    /// It may change a list or dict in place, so its containers need identities.
    pub mutates: bool,
    pub trailing_newlines: usize,
    /// As its header left it.
    pub syntax: Syntax,
}

#[derive(Clone, Copy)]
pub(crate) struct Place {
    /// Only a file has one; an inline template is shared by every string that spells it.
    pub source: Option<Source>,
    pub line: u32,
}

impl Place {
    pub fn origin(self) -> Option<Origin> {
        self.source.map(|source| source.at(self.line as usize, 0))
    }

    pub fn locate(self, error: Error) -> Error {
        match self.origin() {
            Some(origin) => error.at(origin),
            None if self.line > 1 && error.origin().is_none() && error.help().is_none() => {
                error.with_help(format_args!("The error is on line {} of the template.", self.line))
            }
            None => error,
        }
    }
}

pub(crate) struct Statement {
    pub place: Place,
    pub action: Action,
}

pub(crate) enum Action {
    Text(Text),
    Emit(Expr),
    /// Each condition with its body, then the `else` body.
    If(Vec<(Place, Expr, Vec<Statement>)>, Vec<Statement>),
    For(Arc<For>),
    Set(Target, Expr),
    With(Vec<(Target, Expr)>, Vec<Statement>),
    Do(Expr),
    Block(Text),
    Extends(Expr),
    Include {
        name: Expr,
        ignore_missing: bool,
        with_context: bool,
    },
    /// A module, and the names to take from it, each with its alias.
    FromImport(Expr, Vec<(Text, Text)>),
    Break,
    Continue,
}

pub(crate) struct For {
    pub target: Target,
    pub items: Expr,
    pub filter: Option<Expr>,
    pub recursive: bool,
    pub body: Vec<Statement>,
    pub otherwise: Vec<Statement>,
}

pub(crate) struct Block {
    pub name: Text,
    pub required: bool,
    pub body: Vec<Statement>,
}

pub(crate) struct Macro {
    pub name: Text,
    pub parameters: Vec<(Text, Option<Expr>)>,
    pub takes_varargs: bool,
    pub takes_kwargs: bool,
    pub body: Vec<Statement>,
}

pub(crate) enum Target {
    Name(Text),
    /// A namespace's attribute.
    Attribute(Expr, Text),
    Unpack(Vec<Target>),
}

pub(crate) enum Expr {
    Constant(Value),
    /// A string constant that is itself a template: deprecated, and only in conditionals and lookup terms.
    Embedded(Text),
    /// A name, and what it is when no variable has it: a global or the undefined value.
    Variable(Text, Value),
    Attribute(Box<Expr>, Value),
    Item(Box<[Expr; 2]>),
    Slice(Box<[Expr; 4]>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    And(Box<[Expr; 2]>),
    Or(Box<[Expr; 2]>),
    Binary(Operator, Box<[Expr; 2]>),
    Concatenate(Vec<Expr>),
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    /// The condition, then the two outcomes.
    Conditional(Box<[Expr; 3]>),
    /// A filter or test; its subject is the first argument.
    Apply(Callee, Vec<Argument>),
    Call(Box<Expr>, Vec<Argument>),
    /// The receiver is the first argument.
    Method(Value, Vec<Argument>),
    List(Vec<Expr>),
    Tuple(Vec<Expr>),
    Map(Vec<(Expr, Expr)>),
    /// The output of a `set` or `filter` block.
    Capture(Vec<Statement>),
    Macro(Arc<Macro>),
    Import {
        name: Box<Expr>,
        with_context: bool,
    },
}

/// A filter, test or lookup. One that isn't built in is looked for when it is reached.
pub(crate) struct Callee {
    pub kind: PluginKind,
    pub name: Text,
    pub builtin: Option<&'static Builtin>,
}

pub(crate) enum Argument {
    Positional(Expr),
    Keyword(Text, Expr),
    Splat(Expr),
    KeywordSplat(Expr),
}
