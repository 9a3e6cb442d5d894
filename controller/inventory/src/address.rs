//! Host names as inventories write them: with a port, and with ranges such as `web[01:20]`.

use std::net::Ipv6Addr;

use ferrible_value::{Error, Result};

const MAX_EXPANSION: usize = 1_000_000;
const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// Splits `host:22` or `[::1]:22`. `None` when the text is no host name or IP address.
pub fn parse_address(text: &str) -> Option<(&str, Option<u16>)> {
    parse_with_ranges(text).filter(|(host, _)| !host.contains('['))
}

pub(crate) fn parse_with_ranges(text: &str) -> Option<(&str, Option<u16>)> {
    let with_port = text.rsplit_once(':').and_then(|(host, port)| {
        let port = port.parse().ok().filter(|_| !port.starts_with('+'))?;
        let bracketed = host.strip_prefix('[').and_then(|host| host.strip_suffix(']')).filter(|host| is_host(host));
        let bare = || Some(host).filter(|host| without_ranges(host).is_some_and(|host| is_name(&host)));
        Some((bracketed.or_else(bare)?, Some(port)))
    });
    with_port.or_else(|| is_host(text).then_some((text, None)))
}

fn is_host(text: &str) -> bool {
    without_ranges(text).is_some_and(|host| is_name(&host) || host.parse::<Ipv6Addr>().is_ok())
}

fn is_name(text: &str) -> bool {
    text.split('.').all(|label| {
        label.chars().all(|next| next.is_alphanumeric() || matches!(next, '_' | '-'))
            && !label.starts_with('-')
            && label.ends_with(char::is_alphanumeric)
    })
}

/// The text with a digit in place of each range. `None` when a bracket holds anything else.
fn without_ranges(text: &str) -> Option<String> {
    let mut pieces = text.split('[');
    let mut plain = pieces.next()?.to_owned();
    for piece in pieces {
        let (range, rest) = piece.split_once(']')?;
        let is_bound = |bound: &str| !bound.is_empty() && bound.bytes().all(|byte| byte.is_ascii_alphanumeric());
        if !matches!(range.split(':').count(), 2 | 3) || !range.split(':').all(is_bound) {
            return None;
        }
        plain.push('0');
        plain += rest;
    }
    Some(plain)
}

/// Every host that an inventory's entry names, and their port.
pub(crate) fn expand(entry: &str) -> Result<(Vec<String>, Option<u16>)> {
    let (mut rest, port) = parse_with_ranges(entry).unwrap_or((entry, None));
    let mut names = vec![String::new()];
    while let Some((head, tail)) = rest.split_once('[') {
        let (range, tail) = tail.split_once(']').ok_or_else(|| Error::parse("host range has no closing bracket"))?;
        let steps = steps(range, MAX_EXPANSION / names.len().max(1))?;
        names = names.iter().flat_map(|name| steps.iter().map(move |step| format!("{name}{head}{step}"))).collect();
        rest = tail;
    }
    names.iter_mut().for_each(|name| *name += rest);
    Ok((names, port))
}

fn steps(range: &str, most: usize) -> Result<Vec<String>> {
    let (first, last, stride) = match range.split(':').collect::<Vec<_>>()[..] {
        [_, ""] | [_, "", _] => return Err(Error::parse("host range must specify end value")),
        [first, last] => (first, last, "1"),
        [first, last, stride] => (first, last, stride),
        _ => return Err(Error::parse("host range must be begin:end or begin:end:step")),
    };
    let number =
        |text: &str| text.parse::<usize>().map_err(|_| Error::parse(format_args!("invalid host range [{range}]")));
    let stride =
        Some(number(stride)?).filter(|stride| *stride > 0).ok_or_else(|| Error::parse("host range has a step of 0"))?;
    let letter = |text: &str| LETTERS.find(text).filter(|_| text.len() == 1);
    if let (Some(first), Some(last)) = (letter(first), letter(last)) {
        if first > last {
            return Err(Error::parse("host range must have begin <= end"));
        }
        return bounded(LETTERS[first..=last].chars().step_by(stride).map(String::from), most);
    }
    let width = if first.len() > 1 && first.starts_with('0') { first.len() } else { 0 };
    if width > 0 && width != last.len() {
        return Err(Error::parse("host range must specify equal-length begin and end formats"));
    }
    let first = if first.is_empty() { 0 } else { number(first)? };
    bounded((first..=number(last)?).step_by(stride).map(|step| format!("{step:0width$}")), most)
}

fn bounded(steps: impl Iterator<Item = String>, most: usize) -> Result<Vec<String>> {
    let too_many = || Error::parse(format_args!("host range names more than {MAX_EXPANSION} hosts"));
    if steps.size_hint().0 > most {
        return Err(too_many());
    }
    Some(steps.collect::<Vec<_>>()).filter(|steps| steps.len() <= most).ok_or_else(too_many)
}
