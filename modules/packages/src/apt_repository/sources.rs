//! One-line sources, and edits to a list of them that leave every other line as it is.

pub struct Source {
    pub enabled: bool,
    /// With single spaces, and without the comment.
    text: String,
}

impl Source {
    pub fn parse(line: &str) -> Option<Self> {
        let line = line.trim();
        let uncommented = line.strip_prefix('#');
        let body = uncommented.unwrap_or(line);
        let text = body.split('#').next().unwrap_or(body);
        let words: Vec<_> = text.split_whitespace().collect();
        matches!(words[..], ["deb" | "deb-src", _, _, ..])
            .then(|| Self { enabled: uncommented.is_none(), text: words.join(" ") })
    }

    pub fn is_enabled_in(&self, list: &str) -> bool {
        list.lines().any(|line| self.is(line, true))
    }

    /// The list with the source's first commented-out line in use again, if it has one.
    pub fn enable_in(&self, list: &str) -> Option<String> {
        let mut lines: Vec<_> = list.split_inclusive('\n').collect();
        let line = lines.iter_mut().find(|line| self.is(line, false))?;
        *line = line.trim_start_matches([' ', '\t', '#']);
        Some(lines.concat())
    }

    pub fn remove_from(&self, list: &str) -> Option<String> {
        self.is_enabled_in(list).then(|| list.split_inclusive('\n').filter(|line| !self.is(line, true)).collect())
    }

    pub fn append_to(&self, list: &str) -> String {
        let gap = if list.is_empty() || list.ends_with('\n') { "" } else { "\n" };
        format!("{list}{gap}{}\n", self.text)
    }

    /// The URL's host and path, without credentials.
    pub fn file_stem(&self) -> String {
        let after_type = self.text.split_once(' ').unwrap_or_default().1;
        let after_options =
            after_type.strip_prefix('[').and_then(|rest| rest.split_once(']')).map_or(after_type, |it| it.1);
        let url = after_options.split_whitespace().next().unwrap_or_default();
        let place = url.split_once("://").map_or(url, |(_, place)| place);
        underscored(place.split_once('@').map_or(place, |(_, place)| place))
    }

    fn is(&self, line: &str, enabled: bool) -> bool {
        Self::parse(line).is_some_and(|other| other.enabled == enabled && other.text == self.text)
    }
}

pub fn underscored(text: &str) -> String {
    text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}
