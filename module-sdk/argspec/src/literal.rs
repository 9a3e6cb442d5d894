//! Reads a Python literal, which is what a dictionary becomes when a template puts it into text.

use ferrible_pycompat::{repr, text};
use serde_json::Value;

use crate::Map;

const MAX_DEPTH: usize = 100;

pub(crate) fn parse(mut source: &str) -> Option<Value> {
    value(&mut source, 0).filter(|_| source.trim().is_empty())
}

fn eat(source: &mut &str, c: char) -> bool {
    source.trim_start().strip_prefix(c).inspect(|rest| *source = rest).is_some()
}

/// Calls `item` for each item up to `close`.
fn sequence(source: &mut &str, close: char, item: &mut dyn FnMut(&mut &str) -> Option<()>) -> Option<()> {
    while !eat(source, close) {
        item(source)?;
        if !eat(source, ',') {
            return eat(source, close).then_some(());
        }
    }
    Some(())
}

fn value(source: &mut &str, depth: usize) -> Option<Value> {
    if depth > MAX_DEPTH {
        return None;
    }
    if eat(source, '{') {
        let mut map = Map::new();
        sequence(source, '}', &mut |source| {
            let key = value(source, depth + 1).filter(|_| eat(source, ':'))?;
            map.insert(repr::display(&key), value(source, depth + 1)?);
            Some(())
        })?;
        return Some(map.into());
    }
    if let Some((_, close)) = [('[', ']'), ('(', ')')].into_iter().find(|&(open, _)| eat(source, open)) {
        let mut items = Vec::new();
        sequence(source, close, &mut |source| value(source, depth + 1).map(|item| items.push(item)))?;
        return Some(items.into());
    }
    eat(source, 'u');
    if let Some(quote) = ['\'', '"'].into_iter().find(|&quote| eat(source, quote)) {
        return string(source, quote).map(Value::from);
    }
    let (word, rest) = source.split_at(source.find([',', ':', '}', ']', ')'])?);
    *source = rest;
    match word.trim() {
        "None" => Some(Value::Null),
        "True" => Some(true.into()),
        "False" => Some(false.into()),
        number => text::parse_int(number)
            .and_then(serde_json::Number::from_i128)
            .or_else(|| serde_json::Number::from_f64(text::parse_float(number)?))
            .map(Value::Number),
    }
}

fn string(source: &mut &str, quote: char) -> Option<String> {
    let (mut chars, mut out) = (source.chars(), String::new());
    loop {
        match chars.next()? {
            '\\' => match chars.next()? {
                'n' => out.push('\n'),
                'r' => out.push('\r'),
                't' => out.push('\t'),
                c @ ('\\' | '\'' | '"') => out.push(c),
                c => match [('x', 2), ('u', 4), ('U', 8)].into_iter().find(|&(letter, _)| letter == c) {
                    Some((_, length)) => {
                        let digits: String = chars.by_ref().take(length).collect();
                        out.push(char::from_u32(u32::from_str_radix(&digits, 16).ok()?)?);
                    }
                    None => out.extend(['\\', c]),
                },
            },
            c if c == quote => {
                *source = chars.as_str();
                return Some(out);
            }
            c => out.push(c),
        }
    }
}
