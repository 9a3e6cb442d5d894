//! Rewrites a Python pattern for fancy-regex. Nothing is passed through unread, so syntax that only Rust has (`\<`,
//! `&&`, `[[:alpha:]]`) keeps Python's meaning.

use std::fmt::{Display, Write};

use super::{Error, Flags};

/// What Python's `$` amounts to in a given text.
#[derive(Clone, Copy)]
pub(super) enum Dollar {
    LineEnd,
    TextEnd,
    BeforeLastNewline,
}

/// What is known of the texts that a translation will meet.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub dollar: Dollar,
    pub ascii_text: bool,
}

impl Shape {
    pub const PLAIN: Self = Self { dollar: Dollar::LineEnd, ascii_text: true };
}

#[derive(Default)]
pub(super) struct Translation {
    pub source: String,
    pub names: Vec<(String, usize)>,
    pub groups: usize,
    pub has_dollar: bool,
}

/// A backslash and digits.
pub(super) enum Numbered {
    Group(usize),
    Character(char),
}

pub(super) struct Cursor<'a> {
    whole: &'a str,
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { whole: text, rest: text }
    }

    pub fn next(&mut self) -> Option<char> {
        self.rest.chars().next().inspect(|c| self.rest = &self.rest[c.len_utf8()..])
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).inspect(|rest| self.rest = rest).is_some()
    }

    fn offset(&self) -> usize {
        self.whole.len() - self.rest.len()
    }

    /// An error at `back` characters before here.
    pub fn error(&self, back: usize, problem: impl Display) -> Error {
        self.error_at(self.offset(), back, problem)
    }

    fn error_at(&self, offset: usize, back: usize, problem: impl Display) -> Error {
        Error::at(self.whole[..offset].chars().count().saturating_sub(back), problem)
    }

    /// The character after a backslash.
    pub fn escaped(&mut self) -> Result<char, Error> {
        self.next().ok_or_else(|| self.error(1, "bad escape (end of pattern)"))
    }

    pub fn name(&mut self, end: char) -> Result<&'a str, Error> {
        let (name, rest) =
            self.rest.split_once(end).ok_or_else(|| self.error(0, format!("missing {end}, unterminated name")))?;
        if name.is_empty() {
            return Err(self.error(0, "missing group name"));
        }
        self.rest = rest;
        Ok(name)
    }

    fn digits(&mut self, radix: u32, most: usize) -> &'a str {
        let (digits, rest) = self.rest.split_at(self.rest.chars().take(most).take_while(|c| c.is_digit(radix)).count());
        self.rest = rest;
        digits
    }

    fn octal(&mut self, first: char) -> Result<char, Error> {
        let digits = format!("{first}{}", self.digits(8, 2));
        let problem = || format!("octal escape value \\{digits} outside of range 0-0o377");
        u8::from_str_radix(&digits, 8).map(char::from).map_err(|_| self.error(digits.len() + 1, problem()))
    }

    /// A leading zero or three octal digits make a character; anything else refers to a group.
    pub fn numbered(&mut self, first: char) -> Result<Numbered, Error> {
        let octal_digits = [first].into_iter().chain(self.rest.chars()).take(3).take_while(|c| c.is_digit(8)).count();
        if first == '0' || octal_digits == 3 {
            return self.octal(first).map(Numbered::Character);
        }
        Ok(Numbered::Group(format!("{first}{}", self.digits(10, 1)).parse().unwrap_or_default()))
    }

    /// The character that `\c` stands for.
    fn character_escape(&mut self, c: char) -> Result<char, Error> {
        let length = match c {
            'x' => 2,
            'u' => 4,
            'U' => 8,
            '0'..='7' => return self.octal(c),
            'N' => return Err(self.error(2, "\\N{name} is not supported: write the character, or \\uXXXX,")),
            _ if !c.is_ascii_alphanumeric() => return Ok(c),
            _ => return control_escape(c).ok_or_else(|| self.error(2, format!("bad escape \\{c}"))),
        };
        let digits = self.digits(16, length);
        let code = u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == length);
        code.and_then(char::from_u32)
            .ok_or_else(|| self.error(digits.len() + 2, format!("incomplete escape \\{c}{digits}")))
    }
}

pub(super) fn control_escape(c: char) -> Option<char> {
    "abfnrtv"
        .chars()
        .zip("\x07\x08\x0c\n\r\t\x0b".chars())
        .find_map(|(letter, control)| (letter == c).then_some(control))
}

/// What a quantifier would apply to.
#[derive(Clone, Copy)]
enum Last {
    Nothing,
    Atom,
    /// A group that begins at this place in the translation.
    Group(usize),
    Quantifier,
}

struct Translator<'a> {
    cursor: Cursor<'a>,
    shape: Shape,
    flags: Flags,
    /// For each open group: where it began in the pattern and in the translation, and the flags outside it.
    open: Vec<(usize, usize, Flags)>,
    last: Last,
    out: Translation,
}

pub(super) fn translate(pattern: &str, flags: Flags, shape: Shape) -> Result<Translation, Error> {
    let (cursor, out) = (Cursor::new(pattern), Translation::default());
    let mut translator = Translator { cursor, shape, flags, open: Vec::new(), last: Last::Nothing, out };
    while let Some(c) = translator.cursor.next() {
        translator.element(c)?;
    }
    if let Some(&(start, ..)) = translator.open.last() {
        return Err(translator.cursor.error_at(start, 1, "missing ), unterminated subpattern"));
    }
    if translator.flags.ignore_case {
        translator.out.source.insert_str(0, "(?i)");
    }
    Ok(translator.out)
}

impl Translator<'_> {
    fn emit(&mut self, source: &str, last: Last) {
        self.out.source.push_str(source);
        self.last = last;
    }

    fn literal(&mut self, c: char) {
        if c.is_ascii() && !c.is_ascii_alphanumeric() {
            let _ = write!(self.out.source, "\\x{:02x}", u32::from(c));
        } else {
            self.out.source.push(c);
        }
        self.last = Last::Atom;
    }

    fn element(&mut self, c: char) -> Result<(), Error> {
        match c {
            ' ' | '\t'..='\r' if self.flags.verbose => {}
            '#' if self.flags.verbose => while self.cursor.next().is_some_and(|c| c != '\n') {},
            '\\' => self.escape()?,
            '[' => self.set()?,
            '(' => self.group()?,
            ')' => {
                let (_, start, flags) =
                    self.open.pop().ok_or_else(|| self.cursor.error(1, "unbalanced parenthesis"))?;
                self.flags = flags;
                self.emit(")", Last::Group(start));
            }
            '|' => self.emit("|", Last::Nothing),
            '.' => self.emit(if self.flags.dot_all { "(?s:.)" } else { "." }, Last::Atom),
            '^' => self.emit(if self.flags.multiline { "(?m:^)" } else { r"\A" }, Last::Nothing),
            '$' => {
                self.out.has_dollar |= !self.flags.multiline;
                let source = match self.shape.dollar {
                    Dollar::TextEnd if !self.flags.multiline => r"\z",
                    Dollar::BeforeLastNewline if !self.flags.multiline => r"(?=\n?\z)",
                    _ => "(?m:$)",
                };
                self.emit(source, Last::Nothing);
            }
            '*' | '+' | '?' => self.quantifier(c.encode_utf8(&mut [0; 4]))?,
            '{' => self.braces()?,
            _ => self.literal(c),
        }
        Ok(())
    }

    fn quantifier(&mut self, source: &str) -> Result<(), Error> {
        match self.last {
            Last::Nothing => return Err(self.cursor.error(source.len(), "nothing to repeat")),
            Last::Quantifier => return Err(self.cursor.error(source.len(), "multiple repeat")),
            // fancy-regex repeats a look-around only inside another group.
            Last::Group(start)
                if ["(?=", "(?!", "(?<"].iter().any(|kind| self.out.source[start..].starts_with(kind)) =>
            {
                self.out.source.insert_str(start, "(?>");
                self.out.source.push(')');
            }
            Last::Atom | Last::Group(_) => {}
        }
        self.emit(source, Last::Quantifier);
        self.out.source.extend(["?", "+"].into_iter().find(|modifier| self.cursor.eat(modifier)));
        Ok(())
    }

    /// `{m,n}` with either number left out, or else a plain brace.
    fn braces(&mut self) -> Result<(), Error> {
        let start = self.cursor.rest;
        let least = self.cursor.digits(10, usize::MAX);
        let most = if self.cursor.eat(",") { self.cursor.digits(10, usize::MAX) } else { least };
        if start.starts_with('}') || !self.cursor.eat("}") {
            self.cursor.rest = start;
            self.literal('{');
            return Ok(());
        }
        if matches!((least.parse::<u64>(), most.parse::<u64>()), (Ok(least), Ok(most)) if least > most) {
            return Err(self.cursor.error(start.len() - self.cursor.rest.len(), "min repeat greater than max repeat"));
        }
        self.quantifier(&format!("{{{least:0>1},{most}}}"))
    }

    /// `\d`, `\s`, `\w` and their opposites, as a set that can also stand inside another.
    fn class(&self, letter: char) -> Option<String> {
        let members = match (letter.to_ascii_lowercase(), self.flags.ascii || self.shape.ascii_text) {
            ('d', true) => "0-9",
            ('d', false) => r"\d",
            ('w', true) => "0-9A-Za-z_",
            ('w', false) => r"\p{L}\p{N}_",
            ('s', _) if self.flags.ascii => r"\x09-\x0d\x20",
            ('s', true) => r"\x09-\x0d\x1c-\x20",
            ('s', false) => r"\s\x1c-\x1f",
            _ => return None,
        };
        Some(format!("[{}{members}]", if letter.is_ascii_uppercase() { "^" } else { "" }))
    }

    fn escape(&mut self) -> Result<(), Error> {
        let c = self.cursor.escaped()?;
        if let Some(class) = self.class(c) {
            self.emit(&class, Last::Atom);
            return Ok(());
        }
        match c {
            'A' => self.emit(r"\A", Last::Nothing),
            'Z' | 'z' => self.emit(r"\z", Last::Nothing),
            'b' | 'B' if self.flags.ascii && !self.shape.ascii_text => {
                let source = if c == 'b' { "(?:(?<=W)(?!W)|(?<!W)(?=W))" } else { "(?:(?<=W)(?=W)|(?<!W)(?!W))" };
                self.emit(&source.replace('W', "[0-9A-Za-z_]"), Last::Nothing);
            }
            'b' => self.emit(r"\b", Last::Nothing),
            'B' => self.emit(r"\B", Last::Nothing),
            '0'..='9' => match self.cursor.numbered(c)? {
                Numbered::Character(c) => self.literal(c),
                Numbered::Group(number) if number <= self.out.groups => {
                    self.emit(&format!(r"(?:\{number})"), Last::Atom)
                }
                Numbered::Group(number) => {
                    return Err(self.cursor.error(1, format!("invalid group reference {number}")));
                }
            },
            _ => self.cursor.character_escape(c).map(|c| self.literal(c))?,
        }
        Ok(())
    }

    fn set(&mut self) -> Result<(), Error> {
        let start = self.cursor.offset();
        let opening = if self.cursor.eat("^") { "[^" } else { "[" };
        self.emit(opening, Last::Atom);
        loop {
            let member_start = self.cursor.offset();
            let low = self.set_member(start)?;
            if !self.cursor.rest.starts_with("-]") && self.cursor.eat("-") {
                self.emit("-", Last::Atom);
                if low.zip(self.set_member(start)?).is_none_or(|(low, high)| low > high) {
                    let range = &self.cursor.whole[member_start..self.cursor.offset()];
                    return Err(self.cursor.error_at(member_start, 0, format!("bad character range {range}")));
                }
            }
            if self.cursor.eat("]") {
                self.emit("]", Last::Atom);
                return Ok(());
            }
        }
    }

    /// Translates one member, and gives its character unless it is a class.
    fn set_member(&mut self, start: usize) -> Result<Option<char>, Error> {
        let mut c = self.cursor.next().ok_or_else(|| self.cursor.error_at(start, 1, "unterminated character set"))?;
        if c == '\\' {
            c = self.cursor.escaped()?;
            if let Some(class) = self.class(c) {
                self.emit(&class, Last::Atom);
                return Ok(None);
            }
            c = self.cursor.character_escape(c)?;
        }
        self.literal(c);
        Ok(Some(c))
    }

    fn group_reference(&mut self) -> Result<usize, Error> {
        let name = self.cursor.name(')')?;
        let named = self.out.names.iter().find_map(|(known, number)| (known == name).then_some(*number));
        let unknown = || self.cursor.error(name.chars().count() + 1, format!("unknown group name '{name}'"));
        named.or_else(|| name.parse().ok()).ok_or_else(unknown)
    }

    fn group(&mut self) -> Result<(), Error> {
        let outside = (self.cursor.offset(), self.out.source.len(), self.flags);
        let opening = if self.cursor.eat("?P<") {
            let name = self.cursor.name('>')?;
            if self.out.names.iter().any(|(known, _)| known == name) {
                return Err(self
                    .cursor
                    .error(name.chars().count() + 1, format!("redefinition of group name '{name}'")));
            }
            self.out.groups += 1;
            self.out.names.push((name.to_owned(), self.out.groups));
            "(".to_owned()
        } else if self.cursor.eat("?P=") {
            let number = self.group_reference()?;
            self.emit(&format!(r"(?:\{number})"), Last::Atom);
            return Ok(());
        } else if self.cursor.eat("?#") {
            let unterminated = || self.cursor.error(3, "missing ), unterminated comment");
            self.cursor.rest = self.cursor.rest.split_once(')').ok_or_else(unterminated)?.1;
            return Ok(());
        } else if self.cursor.eat("?(") {
            format!("(?({})", self.group_reference()?)
        } else if let Some(kind) = ["?:", "?=", "?!", "?<=", "?<!", "?>"].into_iter().find(|kind| self.cursor.eat(kind))
        {
            format!("({kind}")
        } else if self.cursor.eat("?") {
            if !self.inline_flags()? {
                return Ok(());
            }
            if self.flags.ignore_case { "(?i:" } else { "(?-i:" }.to_owned()
        } else {
            self.out.groups += 1;
            "(".to_owned()
        };
        self.open.push(outside);
        self.emit(&opening, Last::Nothing);
        Ok(())
    }

    /// Reads the rest of `(?im)` or `(?i-m:`, and tells whether it opens a group.
    fn inline_flags(&mut self) -> Result<bool, Error> {
        let (start, mut on) = (self.cursor.offset(), true);
        loop {
            match self.cursor.next().ok_or_else(|| self.cursor.error(0, "unexpected end of pattern"))? {
                'i' => self.flags.ignore_case = on,
                'm' => self.flags.multiline = on,
                's' => self.flags.dot_all = on,
                'x' => self.flags.verbose = on,
                'a' => self.flags.ascii = true,
                'u' => self.flags.ascii = false,
                '-' => on = false,
                ':' => return Ok(true),
                ')' if self.out.source.is_empty() => return Ok(false),
                ')' => return Err(self.cursor.error_at(start, 2, "global flags not at the start of the expression")),
                c => return Err(self.cursor.error_at(start, 1, format!("unknown extension ?{c}"))),
            }
        }
    }
}
