//! Python's `fnmatch`: `*`, `?`, `[set]` and `[!set]`, with no special meaning for `/`, `.` or `\`.

/// Whether `text` holds a character that is special in a pattern.
pub fn has_magic(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

/// Whether the whole of `name` matches `pattern`. The arguments are in Python's order.
pub fn matches(mut name: &str, mut pattern: &str) -> bool {
    // Only the latest star ever needs another try, which keeps the time from growing with the number of stars.
    let mut retry: Option<(&str, &str)> = None;
    loop {
        if let Some(rest) = pattern.strip_prefix('*') {
            pattern = rest;
            retry = Some((name, pattern));
            continue;
        }
        let Some((c, name_rest)) = first(name) else { return pattern.is_empty() };
        if let Some(pattern_rest) = accept(pattern, c) {
            (name, pattern) = (name_rest, pattern_rest);
        } else if let Some((starred, after_star)) = retry
            && let Some((_, shorter)) = first(starred)
        {
            (name, pattern) = (shorter, after_star);
            retry = Some((name, pattern));
        } else {
            return false;
        }
    }
}

fn first(text: &str) -> Option<(char, &str)> {
    let mut chars = text.chars();
    chars.next().map(|c| (c, chars.as_str()))
}

/// The rest of the pattern, if its first element matches `c`.
fn accept(pattern: &str, c: char) -> Option<&str> {
    let (element, rest) = first(pattern)?;
    if element == '[' {
        let body = rest.strip_prefix('!').unwrap_or(rest);
        if let Some((end, _)) = body.char_indices().skip(1).find(|&(_, c)| c == ']') {
            return (in_set(&body[..end], c) != rest.starts_with('!')).then(|| &body[end + 1..]);
        }
    }
    (element == '?' || element == c).then_some(rest)
}

fn in_set(mut set: &str, c: char) -> bool {
    while let Some((low, rest)) = first(set) {
        let (high, rest) = rest.strip_prefix('-').and_then(first).unwrap_or((low, rest));
        if (low..=high).contains(&c) {
            return true;
        }
        set = rest;
    }
    false
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn patterns_follow_python() {
        for (name, pattern) in
            [("a/b.c", "*.c"), ("é1", "?[0-9]"), ("]", "[]]"), ("[a", "[a"), ("-", "[a-]"), ("", "**")]
        {
            assert!(matches(name, pattern), "{name} {pattern}");
        }
        for (name, pattern) in [("a", "[!a]"), ("ab", "a"), ("a", "a?"), ("b", "[c-a]")] {
            assert!(!matches(name, pattern), "{name} {pattern}");
        }
        assert!(!matches(&"a".repeat(500), &format!("{}b", "*a".repeat(50))));
    }
}
