//! JMESPath's grammar (jmespath.org/specification.html).

use ferrible_value::{Error, Result, Text, Value, json};

use crate::python::compare::Comparison;

pub(crate) enum Query {
    Current,
    Literal(Value),
    Field(Text),
    Index(i64),
    Slice([Value; 3]),
    /// The second, applied to the result of the first.
    Then(Box<[Query; 2]>),
    /// Applied to each item of a list, dropping the nulls.
    Each(Box<Query>),
    Values,
    Flatten,
    Filter(Box<Query>),
    List(Vec<Query>),
    Hash(Vec<(Text, Query)>),
    Or(Box<[Query; 2]>),
    And(Box<[Query; 2]>),
    Not(Box<Query>),
    Compare(Comparison, Box<[Query; 2]>),
    Function(Text, Vec<Query>),
    Reference(Box<Query>),
}

/// How tightly each operator binds. A projection takes in whatever binds at least as tightly as `PROJECTED`.
const INFIXES: [(&str, u8); 13] = [
    ("||", 2),
    ("|", 1),
    ("&&", 3),
    ("==", 5),
    ("!=", 5),
    ("<=", 5),
    (">=", 5),
    ("<", 5),
    (">", 5),
    ("[]", 9),
    ("[?", 21),
    (".", 40),
    ("[", 55),
];
const PROJECTED: u8 = 10;
const WILDCARD: u8 = 20;
const NOT: u8 = 45;
/// The tree is evaluated by recursion, and is never deeper than this.
const MAX_OPERATORS: usize = 300;

pub(super) fn parse(text: &str) -> Result<Query> {
    let mut parser = Parser { text, rest: text, operators: 0 };
    let query = parser.expression(0)?;
    if parser.rest.trim().is_empty() { Ok(query) } else { Err(parser.unexpected()) }
}

struct Parser<'t> {
    text: &'t str,
    rest: &'t str,
    operators: usize,
}

fn then(first: Query, second: Query) -> Query {
    Query::Then(Box::new([first, second]))
}

impl Parser<'_> {
    fn unexpected(&self) -> Error {
        let column = self.text.len() - self.rest.trim_start().len();
        Error::new(format_args!("Invalid jmespath expression: parse error at column {column} of \"{}\"", self.text))
    }

    fn sees(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.starts_with(token)
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_there = self.sees(token);
        self.rest = &self.rest[if is_there { token.len() } else { 0 }..];
        is_there
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn infix(&mut self) -> Option<(&'static str, u8)> {
        INFIXES.into_iter().find(|(token, _)| self.sees(token))
    }

    fn count_operator(&mut self) -> Result<()> {
        self.operators += 1;
        if self.operators > MAX_OPERATORS { Err(Error::new("the JMESPath expression is too long")) } else { Ok(()) }
    }

    fn expression(&mut self, power: u8) -> Result<Query> {
        self.count_operator()?;
        let mut left = crate::limits::with_stack(|| self.operand())?;
        while let Some((token, tightness)) = self.infix().filter(|(_, tightness)| *tightness > power) {
            self.count_operator()?;
            self.eat(token);
            left = match token {
                "." => then(left, self.after_dot(tightness)?),
                "[" | "[]" | "[?" => then(left, self.brackets(token)?),
                _ => {
                    let operands = Box::new([left, self.expression(tightness)?]);
                    match token {
                        "|" => Query::Then(operands),
                        "||" => Query::Or(operands),
                        "&&" => Query::And(operands),
                        "==" => Query::Compare(Comparison::Equal, operands),
                        "!=" => Query::Compare(Comparison::NotEqual, operands),
                        "<" => Query::Compare(Comparison::Less, operands),
                        "<=" => Query::Compare(Comparison::LessOrEqual, operands),
                        ">" => Query::Compare(Comparison::Greater, operands),
                        _ => Query::Compare(Comparison::GreaterOrEqual, operands),
                    }
                }
            };
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Query> {
        let token = ["@", "*", "!", "&", "(", "{", "[]", "[?", "[", "'", "`"].into_iter().find(|token| self.eat(token));
        Ok(match token.unwrap_or_default() {
            "@" => Query::Current,
            "*" => self.projection(Query::Values, WILDCARD)?,
            "!" => Query::Not(self.expression(NOT)?.into()),
            "&" => Query::Reference(self.expression(0)?.into()),
            "(" => {
                let inner = self.expression(0)?;
                self.expect(")")?;
                inner
            }
            "{" => self.hash()?,
            "[" if !self.sees_subscript() => Query::List(self.several("]")?),
            opening @ ("[" | "[]" | "[?") => self.brackets(opening)?,
            "'" => Query::Literal(self.quoted('\'')?.replace("\\'", "'").into()),
            "`" => {
                // Text that isn't JSON is a string, as early versions of the language had it.
                let text = self.quoted('`')?.replace("\\`", "`");
                Query::Literal(json::parse(&text).or_else(|_| json::parse(&format!("\"{}\"", text.trim_start())))?)
            }
            _ => match self.name()? {
                name if self.eat("(") => {
                    Query::Function(name, if self.eat(")") { Vec::new() } else { self.several(")")? })
                }
                name => Query::Field(name),
            },
        })
    }

    fn sees_subscript(&self) -> bool {
        let rest = self.rest.trim_start();
        rest.starts_with(|first: char| first.is_ascii_digit() || "-:".contains(first))
            || rest.strip_prefix('*').is_some_and(|after| after.trim_start().starts_with(']'))
    }

    fn brackets(&mut self, opening: &str) -> Result<Query> {
        if opening == "[]" {
            return self.projection(Query::Flatten, 9);
        }
        let (source, power) = if opening == "[?" {
            (Query::Filter(self.expression(0)?.into()), 21)
        } else if self.eat("*") {
            (Query::Current, WILDCARD)
        } else {
            let start = self.number();
            if !self.eat(":") {
                self.expect("]")?;
                return start.map(Query::Index).ok_or_else(|| self.unexpected());
            }
            let stop = self.number();
            let step = if self.eat(":") { self.number() } else { None };
            (Query::Slice([start.into(), stop.into(), step.into()]), WILDCARD)
        };
        self.expect("]")?;
        self.projection(source, power)
    }

    fn projection(&mut self, source: Query, power: u8) -> Result<Query> {
        let each = match self.infix().filter(|(_, tightness)| *tightness >= PROJECTED) {
            None => Query::Current,
            Some((".", _)) => self.expect(".").and_then(|()| self.after_dot(power))?,
            Some(_) => self.expression(power)?,
        };
        Ok(then(source, Query::Each(each.into())))
    }

    fn after_dot(&mut self, power: u8) -> Result<Query> {
        if self.eat("[") {
            self.several("]").map(Query::List)
        } else if self.eat("{") {
            self.hash()
        } else if self.rest.starts_with(|first: char| first.is_ascii_alphabetic() || "_\"*".contains(first)) {
            self.expression(power)
        } else {
            Err(self.unexpected())
        }
    }

    fn separated<T>(&mut self, closing: &str, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        self.expect(closing).map(|()| items)
    }

    fn several(&mut self, closing: &str) -> Result<Vec<Query>> {
        self.separated(closing, |parser| parser.expression(0))
    }

    fn hash(&mut self) -> Result<Query> {
        let entry = |parser: &mut Self| Ok((parser.name()?, parser.expect(":").and_then(|()| parser.expression(0))?));
        self.separated("}", entry).map(Query::Hash)
    }

    fn take_while(&mut self, is_part: impl Fn(char) -> bool) -> &str {
        let rest = self.rest.trim_start();
        let taken;
        (taken, self.rest) = rest.split_at(rest.find(|character| !is_part(character)).unwrap_or(rest.len()));
        taken
    }

    fn number(&mut self) -> Option<i64> {
        self.take_while(|character| character.is_ascii_digit() || character == '-').parse().ok()
    }

    fn name(&mut self) -> Result<Text> {
        if self.eat("\"") {
            return Ok(json::parse(&format!("\"{}\"", self.quoted('"')?))?.to_text());
        }
        if !self.rest.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') {
            return Err(self.unexpected());
        }
        Ok(self.take_while(|character| character.is_ascii_alphanumeric() || character == '_').into())
    }

    /// What comes before the closing quote, with its escapes as written.
    fn quoted(&mut self, quote: char) -> Result<&str> {
        let mut is_escaped = false;
        let end = self.rest.find(|character| {
            let closes = character == quote && !is_escaped;
            is_escaped = character == '\\' && !is_escaped;
            closes
        });
        let (inner, rest) = self.rest.split_at(end.ok_or_else(|| self.unexpected())?);
        self.rest = &rest[1..];
        Ok(inner)
    }
}
