//! The words that Ansible takes for true and false.

/// The words for true, in any case.
pub const TRUE_WORDS: [&str; 6] = ["y", "yes", "on", "1", "true", "t"];
/// The words for false, in any case.
pub const FALSE_WORDS: [&str; 6] = ["n", "no", "off", "0", "false", "f"];

/// What `word` means, if it is one of the words.
pub fn parse(word: &str) -> Option<bool> {
    let among = |words: [&str; 6]| words.iter().any(|known| known.eq_ignore_ascii_case(word.trim()));
    among(TRUE_WORDS).then_some(true).or_else(|| among(FALSE_WORDS).then_some(false))
}

/// The message for a value that is no boolean.
pub fn refusal(value: &str) -> String {
    let words = [TRUE_WORDS, FALSE_WORDS].concat().join("', '");
    format!("The value '{value}' is not a valid boolean. Valid booleans include: 0, 1, '{words}'")
}
