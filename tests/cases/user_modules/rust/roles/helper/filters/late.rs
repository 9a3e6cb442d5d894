pub fn late(word: &str) -> String {
    format!("{word}, late")
}

pub fn total() -> &'static str {
    "shadowed by filter_plugins"
}
