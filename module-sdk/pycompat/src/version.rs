//! The version schemes of Ansible's `version` test.

use std::cmp::Ordering;

/// Digits that order as a number of any size.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Default)]
struct Number {
    length: usize,
    digits: String,
}

impl Number {
    fn parse(text: &str) -> Option<Self> {
        let digits = text.trim_start_matches('0');
        (!text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()))
            .then(|| Self { length: digits.len(), digits: digits.to_owned() })
    }
}

/// A piece of a version. Numbers sort before words, as Semantic Versioning has it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Number(Number),
    Word(String),
}

impl Part {
    fn new(text: &str) -> Self {
        Number::parse(text).map_or_else(|| Self::Word(text.to_owned()), Self::Number)
    }
}

/// Splits text where `class` changes.
fn runs(text: &str, class: fn(u8) -> u8) -> impl Iterator<Item = &str> {
    text.as_bytes().chunk_by(move |&a, &b| class(a) == class(b)).filter_map(|run| std::str::from_utf8(run).ok())
}

/// `LooseVersion`: any text. `Ord` puts a number before a word, where [`Loose::compare`] refuses as Python does.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Loose(Vec<Part>);

impl Loose {
    pub fn new(text: &str) -> Self {
        let class = |byte: u8| u8::from(byte.is_ascii_digit()) + 2 * u8::from(byte.is_ascii_lowercase());
        Self(text.split('.').flat_map(|piece| runs(piece, class)).map(Part::new).collect())
    }

    /// Fails where the first difference is between a number and a word.
    pub fn compare(&self, other: &Self) -> Result<Ordering, String> {
        let types = match self.0.iter().zip(&other.0).find(|(a, b)| a != b) {
            Some((Part::Number(_), Part::Word(_))) => "'int' and 'str'",
            Some((Part::Word(_), Part::Number(_))) => "'str' and 'int'",
            _ => return Ok(self.cmp(other)),
        };
        Err(format!("'<' not supported between instances of {types}"))
    }
}

/// What follows the release numbers. A pre-release sorts before its release.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Development,
    Before(Vec<Part>),
    Final,
}

fn release_numbers(text: &str) -> Option<Vec<Number>> {
    text.split('.').map(Number::parse).collect()
}

/// `StrictVersion`: `1.2`, `1.2.3` or `1.2b1`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Strict(Vec<Number>, Stage);

impl Strict {
    pub fn parse(text: &str) -> Result<Self, String> {
        let parse = || {
            let (release, tag) = text.split_at(text.find(['a', 'b']).unwrap_or(text.len()));
            let mut release = release_numbers(release).filter(|numbers| (2..=3).contains(&numbers.len()))?;
            release.resize(3, Number::default());
            let stage = match tag.split_at_checked(1) {
                Some((letter, number)) => Stage::Before(vec![Part::new(letter), Part::Number(Number::parse(number)?)]),
                None => Stage::Final,
            };
            Some(Self(release, stage))
        };
        parse().ok_or_else(|| format!("invalid version number '{text}'"))
    }
}

/// Semantic Versioning 2.0. Build metadata takes no part in comparisons.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Semantic(Vec<Number>, Stage);

impl Semantic {
    pub fn parse(text: &str) -> Result<Self, String> {
        let identifiers = |list: &str| {
            list.split('.')
                .all(|id| !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-'))
        };
        let padded = |id: &str| id.len() > 1 && id.starts_with('0') && Number::parse(id).is_some();
        let parse = || {
            let (version, build) = text.split_once('+').unwrap_or((text, "0"));
            let (core, pre) = version.split_once('-').map_or((version, None), |(core, pre)| (core, Some(pre)));
            let valid = identifiers(build) && pre.is_none_or(identifiers);
            if !valid || core.split('.').chain(pre.unwrap_or_default().split('.')).any(padded) {
                return None;
            }
            let stage = pre.map_or(Stage::Final, |pre| Stage::Before(pre.split('.').map(Part::new).collect()));
            Some(Self(release_numbers(core).filter(|numbers| numbers.len() == 3)?, stage))
        };
        parse().ok_or_else(|| format!("invalid semantic version '{text}'"))
    }

    pub fn is_prerelease(&self) -> bool {
        self.1 != Stage::Final
    }
}

/// A Python package's version, by PEP 440. The fields stand in the order in which they decide a comparison.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pep440 {
    epoch: Number,
    release: Vec<Number>,
    pre: Stage,
    post: Option<Number>,
    development: Stage,
    /// Here words sort before numbers, which the flag sees to.
    local: Vec<(bool, Part)>,
}

impl Pep440 {
    pub fn parse(text: &str) -> Result<Self, String> {
        Self::read(&text.trim().to_ascii_lowercase()).ok_or_else(|| format!("Invalid version: '{text}'"))
    }

    fn read(text: &str) -> Option<Self> {
        let text = text.strip_prefix('v').unwrap_or(text);
        let (text, local) = text.split_once('+').map_or((text, None), |(text, local)| (text, Some(local)));
        let (epoch, mut rest) = text.split_once('!').unwrap_or(("0", text));
        let mut release = vec![take_number(&mut rest, "")?];
        release.extend(std::iter::from_fn(|| take_number(&mut rest, ".")));
        while release.last() == Some(&Number::default()) {
            release.pop();
        }
        let pre = [("a", &["alpha", "a"][..]), ("b", &["beta", "b"]), ("rc", &["preview", "pre", "rc", "c"])]
            .into_iter()
            .find_map(|(name, spellings)| Some(vec![Part::new(name), Part::Number(take_tag(&mut rest, spellings)?)]));
        let post = take_number(&mut rest, "-").or_else(|| take_tag(&mut rest, &["post", "rev", "r"]));
        let development = take_tag(&mut rest, &["dev"]);
        let local = local.into_iter().flat_map(|local| local.split(SEPARATORS)).map(|id| {
            let valid = !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric());
            valid.then(|| (Number::parse(id).is_some(), Part::new(id)))
        });
        rest.is_empty().then_some(Self {
            epoch: Number::parse(epoch)?,
            release,
            pre: match pre {
                Some(parts) => Stage::Before(parts),
                None if post.is_none() && development.is_some() => Stage::Development,
                None => Stage::Final,
            },
            post,
            development: development.map_or(Stage::Final, |number| Stage::Before(vec![Part::Number(number)])),
            local: local.collect::<Option<_>>()?,
        })
    }
}

const SEPARATORS: [char; 3] = ['-', '_', '.'];

fn take_number(text: &mut &str, prefix: &str) -> Option<Number> {
    let after = text.strip_prefix(prefix)?;
    let (digits, rest) = after.split_at(after.find(|c: char| !c.is_ascii_digit()).unwrap_or(after.len()));
    Number::parse(digits).inspect(|_| *text = rest)
}

fn take_tag(text: &mut &str, spellings: &[&str]) -> Option<Number> {
    let start = text.strip_prefix(SEPARATORS).unwrap_or(text);
    let after = spellings.iter().find_map(|spelling| start.strip_prefix(spelling))?;
    *text = after.strip_prefix(SEPARATORS).unwrap_or(after);
    Some(take_number(text, "").unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_ascending<T: Ord>(parse: fn(&str) -> Result<T, String>, versions: &[&str]) {
        for pair in versions.windows(2) {
            assert!(parse(pair[0]).unwrap() < parse(pair[1]).unwrap(), "{pair:?}");
        }
    }

    #[test]
    fn each_scheme_has_its_order() {
        assert_ascending(|text| Ok(Loose::new(text)), &["1.9", "1.10", "1.10.0", "1.10a"]);
        assert_ascending(Strict::parse, &["1.0a2", "1.0b1", "1.0", "1.0.1"]);
        assert_ascending(Semantic::parse, &["1.0.0-1", "1.0.0-alpha", "1.0.0-alpha.1", "1.0.0+x", "1.10.0"]);
        assert_ascending(
            Pep440::parse,
            &["1.0.dev1", "1.0a1.dev1", "1.0a1", "1.0rc1", "1", "1.0+a", "1.0+1", "1.0-1", "1.1", "1!0.1"],
        );
    }

    #[test]
    fn what_python_refuses_is_refused() {
        assert!(Loose::new("1.a").compare(&Loose::new("1.2")).is_err());
        assert!(Strict::parse("1").is_err() && Semantic::parse("1.02.0").is_err() && Pep440::parse("1.x").is_err());
    }
}
