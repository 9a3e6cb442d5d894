pub fn shout(word: String) -> String {
    word.to_uppercase()
}
