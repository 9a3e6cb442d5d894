//! Whether an entry is one that `find` was asked for.

use std::fs::{self, File, Metadata};
use std::io::{BufRead, BufReader, Cursor};
use std::os::unix::fs::MetadataExt;

use ferrible_sdk::clock::Time;
use ferrible_sdk::files::Mode;
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::codec::Codec;
use ferrible_sdk::pycompat::regex::Regex;
use ferrible_sdk::pycompat::{fnmatch, repr};

use crate::editing::compile;
use crate::status::{Stamp, python_error};
use crate::text_of;

const SECONDS: [(char, i64); 5] = [('s', 1), ('m', 60), ('h', 3600), ('d', 86_400), ('w', 604_800)];
const BYTES: [(char, i64); 5] = [('b', 1), ('k', 1 << 10), ('m', 1 << 20), ('g', 1 << 30), ('t', 1 << 40)];

#[derive(Args)]
pub struct CriteriaArgs {
    /// Shell patterns, one of which a name must match.
    #[arg(default = [], aliases = ["pattern"])]
    patterns: Vec<String>,
    /// Patterns that a name must not match.
    #[arg(aliases = ["exclude"])]
    excludes: Option<Vec<String>>,
    /// Read the patterns as Python regular expressions, which must match from the start of the name.
    #[arg(default = false)]
    use_regex: bool,
    /// Include names that start with a dot.
    #[arg(default = false)]
    hidden: bool,
    /// The kind of entry to list.
    #[arg(default = "file")]
    file_type: FileType,
    /// At least this old, or with a minus at most this old; in seconds or with `m`, `h`, `d` or `w`.
    age: Option<String>,
    /// The time that `age` is counted from.
    #[arg(default = "mtime")]
    age_stamp: Stamp,
    /// Files at least this large, or with a minus at most this large; in bytes or with `k`, `m`, `g` or `t`.
    size: Option<String>,
    /// Permissions to look for, as quoted octal or in symbolic form.
    mode: Option<Value>,
    /// Whether `mode` must be equal, or only have a bit in common.
    #[arg(default = true)]
    exact_mode: bool,
    /// With `file_type: file`, a regular expression that must match at the start of some line.
    contains: Option<String>,
    /// Look for `contains` anywhere in the whole content, instead of line by line.
    #[arg(default = false)]
    read_whole_file: bool,
    /// The encoding of the files that `contains` reads; UTF-8 by default.
    encoding: Option<String>,
}

#[derive(Choices, Clone, Copy, PartialEq)]
enum FileType {
    Any,
    Directory,
    File,
    Link,
}

pub struct Criteria<'a> {
    args: &'a CriteriaArgs,
    patterns: Vec<Pattern<'a>>,
    excludes: Vec<Pattern<'a>>,
    age: Option<i64>,
    size: Option<i64>,
    mode: Option<u32>,
    contains: Option<Regex>,
    /// A bad name is reported with the paths that it kept from being searched.
    codec: Result<Codec, String>,
    now: f64,
}

enum Pattern<'a> {
    Shell(&'a str),
    Regex(Box<Regex>),
}

impl CriteriaArgs {
    pub fn parse(&self) -> Result<Criteria<'_>> {
        let mode = match &self.mode {
            None | Some(Value::Null) => None,
            Some(mode @ Value::String(_)) => Some(Mode::parse(mode)?.applied_to(0, false)),
            Some(other) => bail!(
                "argument 'mode' is not a string and conversion is not allowed, value is of type {}",
                repr::type_name(other)
            ),
        };
        Ok(Criteria {
            args: self,
            patterns: self.compile("patterns", &self.patterns)?,
            excludes: self.compile("excludes", self.excludes.as_deref().unwrap_or_default())?,
            age: quantity("age", self.age.as_deref(), &SECONDS)?,
            size: quantity("size", self.size.as_deref(), &BYTES)?,
            mode,
            contains: self.contains.as_deref().map(|pattern| compile("contains", pattern)).transpose()?,
            codec: self.encoding.as_deref().map_or(Ok(Codec::Utf8), Codec::named),
            now: Time::now().seconds(),
        })
    }

    fn compile<'a>(&self, option: &str, patterns: &'a [String]) -> Result<Vec<Pattern<'a>>> {
        let one = |text: &'a String| match self.use_regex {
            true => Ok(Pattern::Regex(compile(option, text)?.into())),
            false => Ok(Pattern::Shell(text)),
        };
        patterns.iter().map(one).collect()
    }
}

fn quantity(option: &str, text: Option<&str>, units: &[(char, i64)]) -> Result<Option<i64>> {
    let Some(text) = text else { return Ok(None) };
    let lower = text.to_lowercase();
    let with_unit = units.iter().find_map(|(unit, factor)| Some((lower.strip_suffix(*unit)?, *factor)));
    let (number, factor) = with_unit.unwrap_or((&lower, 1));
    match number.parse::<i64>() {
        Ok(number) => Ok(Some(number.saturating_mul(factor))),
        Err(_) => Err(Error::new(format!("failed to process {option}")).set(option, text)),
    }
}

/// A negative bound is an upper one.
fn within(bound: Option<i64>, value: f64) -> bool {
    bound.is_none_or(|bound| if bound < 0 { value <= -(bound as f64) } else { value >= bound as f64 })
}

fn any_match(patterns: &[Pattern], name: &str) -> Result<bool, String> {
    for pattern in patterns {
        if match pattern {
            Pattern::Shell(pattern) => fnmatch::matches(name, pattern),
            Pattern::Regex(regex) => regex.match_start(name).map_err(|error| error.to_string())?.is_some(),
        } {
            return Ok(true);
        }
    }
    Ok(false)
}

impl Criteria<'_> {
    pub fn accepts_name(&self, name: &str) -> Result<bool, String> {
        Ok((self.args.hidden || !name.starts_with('.'))
            && (self.patterns.is_empty() || any_match(&self.patterns, name)?)
            && !any_match(&self.excludes, name)?)
    }

    pub fn accepts(&self, path: &Path, metadata: &Metadata) -> Result<bool, String> {
        let bits = metadata.mode() & 0o7777;
        let fits = match self.args.file_type {
            FileType::Any => true,
            FileType::Directory => metadata.is_dir(),
            FileType::File => metadata.is_file(),
            FileType::Link => metadata.is_symlink(),
        } && within(self.age, self.now - self.args.age_stamp.of(metadata))
            && (!metadata.is_file() || within(self.size, metadata.len() as f64))
            && self.mode.is_none_or(|mode| if self.args.exact_mode { bits == mode } else { bits & mode != 0 });
        match &self.contains {
            Some(regex) if fits && self.args.file_type == FileType::File => self.holds(path, regex),
            _ => Ok(fits),
        }
    }

    fn holds(&self, path: &Path, regex: &Regex) -> Result<bool, String> {
        let unreadable = |error| python_error(&error, path);
        let undecodable = || {
            let encoding = self.args.encoding.as_deref().unwrap_or("UTF-8 (Python default)");
            format!("Failed to decode the file '{}' with encoding: {encoding}", text_of(path))
        };
        let mut reader: Box<dyn BufRead> = match self.codec.as_ref()? {
            Codec::Utf8 => Box::new(BufReader::new(File::open(path).map_err(unreadable)?)),
            codec => {
                let bytes = fs::read(path).map_err(unreadable)?;
                Box::new(Cursor::new(codec.decode(&bytes).map_err(|_| undecodable())?.into_owned()))
            }
        };
        let whole = self.args.read_whole_file;
        let mut piece = Vec::new();
        loop {
            piece.clear();
            let length = if whole { reader.read_to_end(&mut piece) } else { reader.read_until(b'\n', &mut piece) };
            if length.map_err(unreadable)? == 0 && !whole {
                return Ok(false);
            }
            let text = str::from_utf8(&piece).map_err(|_| undecodable())?.replace("\r\n", "\n");
            let found = if whole { regex.search(&text) } else { regex.match_start(&text) };
            let found = found.map_err(|error| error.to_string())?.is_some();
            if found || whole {
                return Ok(found);
            }
        }
    }
}
