//! Rewrites the few places where Jinja2's grammar differs from minijinja's. No edit moves a line.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

use minijinja::machinery::{Token, tokenize};
use minijinja::syntax::SyntaxConfig;
use minijinja::{Error, ErrorKind};

use crate::limits;

pub(super) struct Adapted {
    pub text: String,
    /// An upper bound on how deep the parser's tree can be.
    depth: usize,
}

impl Adapted {
    /// The parser recurses without bound on chains of operators and `elif`s, so it is given room for the worst.
    pub fn with_stack<T>(&self, work: impl FnOnce() -> T) -> T {
        let needed = (256 << 10) + self.depth.min(200) * (32 << 10) + self.depth * (4 << 10);
        stacker::maybe_grow(needed, needed, work)
    }
}

pub(super) fn template(source: &str, config: &SyntaxConfig, literal_backslashes: bool) -> Result<Adapted, Error> {
    adapt(source, config, false, literal_backslashes)
}

pub(super) fn expression(source: &str) -> Result<Adapted, Error> {
    adapt(source, &SyntaxConfig::default(), true, false)
}

type Spanned<'s> = (Token<'s>, Range<usize>);

struct Editor<'s> {
    source: &'s str,
    edits: Vec<(Range<usize>, Cow<'static, str>)>,
}

fn adapt(
    source: &str,
    config: &SyntaxConfig,
    is_expression: bool,
    literal_backslashes: bool,
) -> Result<Adapted, Error> {
    let source =
        if source.contains('\r') { source.replace("\r\n", "\n").replace('\r', "\n").into() } else { Cow::from(source) };
    let masked = mask_escapes(&source);
    let mut editor = Editor { source: &source, edits: Vec::new() };
    let mut tag: Vec<Spanned> = Vec::new();
    let (mut deepest_tag, mut blocks) = (0, 0);
    let mut measure = |tag: &[Spanned]| {
        deepest_tag =
            tag.split(|(token, _)| matches!(token, Token::Comma)).map(<[_]>::len).fold(deepest_tag, usize::max);
    };
    for next in tokenize(&masked, is_expression, config.clone()) {
        let (token, span) = next?;
        let range = span.start_offset as usize..span.end_offset as usize;
        match token {
            Token::TemplateData(_) => editor.keep_newline_after_raw(range.start, config.block_delimiters().1),
            Token::VariableStart | Token::BlockStart => {}
            Token::VariableEnd | Token::BlockEnd => {
                measure(&tag);
                editor.operands(&tag, literal_backslashes && matches!(token, Token::VariableEnd))?;
                if matches!(token, Token::VariableEnd) {
                    editor.parenthesize_tuple(&tag);
                } else {
                    blocks += 1;
                    editor.statement(&tag);
                }
                tag.clear();
            }
            _ => tag.push((token, range)),
        }
    }
    measure(&tag);
    editor.operands(&tag, literal_backslashes)?;
    if deepest_tag > limits::TOKENS_IN_EXPRESSION {
        return Err(Error::new(ErrorKind::SyntaxError, "the expression is too long"));
    }
    Ok(Adapted { text: editor.finish(), depth: deepest_tag + blocks })
}

/// Hides the escapes that minijinja's lexer would refuse, such as the one in `'C:\users'`, keeping every offset.
fn mask_escapes(source: &str) -> Cow<'_, str> {
    if !source.contains('\\') {
        return source.into();
    }
    let previous = std::iter::once(' ').chain(source.chars());
    let mask = |(before, this)| if before == '\\' && matches!(this, 'u' | 'x' | '0'..='7') { '_' } else { this };
    previous.zip(source.chars()).map(mask).collect()
}

impl Editor<'_> {
    /// Jinja2 doesn't apply `trim_blocks` to `{% raw %}`.
    fn keep_newline_after_raw(&mut self, start: usize, block_end: &str) {
        let tag = self.source[..start].strip_suffix('\n').and_then(|before| before.strip_suffix(block_end));
        if let Some(tag) = tag
            && let Some(before) = tag.trim_end().strip_suffix("raw")
            && !before.trim_end().ends_with(|last: char| last.is_alphanumeric() || "_.=|~(,".contains(last))
        {
            self.edits.push((tag.len()..tag.len(), "+".into()));
        }
    }

    fn operands(&mut self, tag: &[Spanned], literal_backslashes: bool) -> Result<(), Error> {
        for (index, (token, range)) in tag.iter().enumerate() {
            match token {
                Token::String(_) => {
                    let written = &self.source[range.start + 1..range.end - 1];
                    let meant = if literal_backslashes {
                        written.to_owned()
                    } else {
                        unescape(written).map_err(|reason| Error::new(ErrorKind::SyntaxError, reason))?
                    };
                    self.edits.push((range.clone(), quote(&meant, written.matches('\n').count()).into()));
                }
                Token::Plus if index == 0 || !ends_operand(&tag[index - 1].0) => {
                    self.edits.push((range.clone(), " - -".into()));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn statement(&mut self, mut tag: &[Spanned]) {
        // `{% if x: %}`, which Jinja2 allows for Python's sake.
        if let [rest @ .., (Token::Colon, range)] = tag {
            self.edits.push((range.clone(), "".into()));
            tag = rest;
        }
        match tag {
            [(Token::Ident("for"), _), rest @ ..] => {
                let Some(start) = find_outside_brackets(rest, |token| matches!(token, Token::Ident("in"))) else {
                    return;
                };
                let rest = &rest[start + 1..];
                let end = find_outside_brackets(rest, |token| matches!(token, Token::Ident("if" | "recursive")));
                self.parenthesize_tuple(&rest[..end.unwrap_or(rest.len())]);
            }
            // minijinja's `do` takes only a call; the lowering unwraps this one.
            [(Token::Ident("do"), keyword), .., (_, last)] => {
                self.edits.push((keyword.end..keyword.end, " _(".into()));
                self.edits.push((last.end..last.end, ")".into()));
            }
            _ => {}
        }
    }

    fn parenthesize_tuple(&mut self, tokens: &[Spanned]) {
        if let [(_, first), .., (_, last)] = tokens
            && find_outside_brackets(tokens, |token| matches!(token, Token::Comma)).is_some()
        {
            self.edits.push((first.start..first.start, "(".into()));
            self.edits.push((last.end..last.end, ")".into()));
        }
    }

    fn finish(mut self) -> String {
        self.edits.sort_by_key(|(range, _)| (range.start, range.end));
        let mut text = String::with_capacity(self.source.len() + 16);
        let mut copied = 0;
        for (range, replacement) in &self.edits {
            text.push_str(&self.source[copied..range.start]);
            text.push_str(replacement);
            copied = range.end;
        }
        text + &self.source[copied..]
    }
}

fn ends_operand(token: &Token) -> bool {
    match token {
        Token::Ident(name) => !matches!(*name, "if" | "elif" | "else" | "and" | "or" | "not" | "in"),
        Token::Str(_) | Token::String(_) | Token::Int(_) | Token::Int128(_) | Token::Float(_) => true,
        other => matches!(other, Token::ParenClose | Token::BracketClose | Token::BraceClose),
    }
}

fn find_outside_brackets(tokens: &[Spanned], is_wanted: impl Fn(&Token) -> bool) -> Option<usize> {
    let mut depth = 0;
    tokens.iter().position(|(token, _)| {
        match token {
            Token::ParenOpen | Token::BracketOpen | Token::BraceOpen => depth += 1,
            Token::ParenClose | Token::BracketClose | Token::BraceClose => depth -= 1,
            _ => {}
        }
        depth == 0 && is_wanted(token)
    })
}

/// A literal that minijinja reads as `text`, spanning as many lines as the original did.
fn quote(text: &str, line_breaks: usize) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' | '\n' | '\r' => drop(write!(literal, "\\x{:02x}", u32::from(character))),
            _ => literal.push(character),
        }
    }
    literal + "\"" + &"\n".repeat(line_breaks)
}

/// Python's backslash escapes. One that means nothing stays as written.
pub(super) fn unescape(written: &str) -> Result<String, &'static str> {
    let mut text = String::with_capacity(written.len());
    let mut rest = written;
    while let Some((before, after)) = rest.split_once('\\') {
        text.push_str(before);
        let kind = after.chars().next().ok_or("a string ends in a backslash")?;
        rest = &after[kind.len_utf8()..];
        let (digits, radix) = match kind {
            'x' => (rest.get(..2), 16),
            'u' => (rest.get(..4), 16),
            'U' => (rest.get(..8), 16),
            '0'..='7' => {
                rest = after;
                (after.get(..after.bytes().take(3).take_while(|digit| matches!(digit, b'0'..=b'7')).count()), 8)
            }
            _ => {
                match "\\'\"abfnrtv".find(kind) {
                    Some(index) => text.push(char::from(b"\\'\"\x07\x08\x0c\n\r\t\x0b"[index])),
                    None if kind == '\n' => {}
                    None => text.extend(['\\', kind]),
                }
                continue;
            }
        };
        let code = digits.and_then(|digits| u32::from_str_radix(digits, radix).ok());
        text.push(code.and_then(char::from_u32).ok_or("a string has a malformed escape")?);
        rest = &rest[digits.map_or(0, str::len)..];
    }
    Ok(text + rest)
}
