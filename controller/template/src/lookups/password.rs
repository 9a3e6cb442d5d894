//! `lookup('password', 'secrets/db length=12')` makes up a password the first time, and keeps it in that file.

use std::fs::{DirBuilder, File};
use std::io::{self, Read, Seek, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::Path;

use ferrible_pycompat::text;
use ferrible_value::{Error, Result, Text, Value, paths};

use super::options::Options;
use crate::Templar;
use crate::builtin::{Builtin, Rest, builtin};
use crate::filters::passwords::{Recipe, SALT_ALPHABET, Scheme};
use crate::python::count;
use crate::python::random::Random;

pub(super) const LOOKUP: Builtin = builtin!(password(templar, terms, options));

const OPTIONS: [&str; 5] = ["length", "encrypt", "chars", "ident", "seed"];

/// A file's one line: `PASSWORD`, then ` salt=SALT` and ` ident=IDENT` once it has been hashed.
#[derive(Clone, Default, PartialEq)]
struct Stored {
    password: String,
    salt: Option<String>,
    ident: Option<String>,
}

fn password(templar: &Templar, Rest(terms): Rest<Text>, options: Options) -> Result<Value> {
    terms.iter().map(|term| one(templar, term, &options)).collect()
}

fn one(templar: &Templar, term: &str, options: &Options) -> Result<Text> {
    let (start, written) = term.split_once(' ').unwrap_or((term, ""));
    let (options, more) = options
        .with_term(written, &OPTIONS, |name| format!("Unrecognized parameter(s) given to password lookup: {name}"))?;
    let name = more.map_or_else(|| start.to_owned(), |more| format!("{start} {more}"));
    if !term.starts_with(&name) {
        return Err(Error::new("Unrecognized value after key=value parameters given to password lookup"));
    }
    let scheme = Some(options.text("encrypt", ""))
        .filter(|name| !name.is_empty())
        .map(|name| Scheme::named(&name))
        .transpose()?;
    let complete = |stored: Option<Stored>| complete(templar, stored, scheme, &options);
    let path = paths::resolve(&name, Some(&templar.playbook_dir()));
    let stored = if path == Path::new("/dev/null") { complete(None)? } else { keep(&path, complete)? };
    match scheme.zip(stored.salt) {
        Some((scheme, salt)) => {
            let ident = stored.ident.map(Text::from);
            Recipe { scheme, password: stored.password.into(), salt: salt.into(), rounds: None, ident }.hash(templar)
        }
        None => Ok(stored.password.into()),
    }
}

/// Makes up whatever is needed and isn't stored yet.
fn complete(templar: &Templar, stored: Option<Stored>, scheme: Option<Scheme>, options: &Options) -> Result<Stored> {
    let mut stored = match stored {
        Some(stored) => stored,
        None => {
            let seed = options.get("seed").map(|seed| seed.to_text().into());
            let length = count(options.integer("length")?.unwrap_or(20));
            Stored {
                password: Random::new(templar, seed.as_ref())?.text(&alphabet(options), length)?,
                ..Stored::default()
            }
        }
    };
    let asked = options.get("ident").map(Value::to_string);
    if let Some((asked, kept)) = asked.as_ref().zip(stored.ident.as_ref()).filter(|(asked, kept)| asked != kept) {
        return Err(Error::new(format_args!(
            "The ident parameter provided ({asked}) does not match the stored one ({kept})."
        )));
    }
    if let Some(scheme) = scheme {
        if stored.salt.is_none() {
            stored.salt = Some(Random::new(templar, None)?.text(SALT_ALPHABET, scheme.salt_size())?);
        }
        stored.ident = stored.ident.or(asked).or((scheme == Scheme::Bcrypt).then(|| "2b".into()));
    }
    Ok(stored)
}

fn alphabet(options: &Options) -> String {
    let written = options.text("chars", "");
    let mut sets: Vec<Text> = match options.get("chars") {
        Some(Value::List(sets)) => sets.iter().map(Value::to_text).collect(),
        // Two commas stand for a comma.
        _ => written.contains(",,").then_some(",").into_iter().chain(written.split(',')).map(Text::from).collect(),
    };
    if sets.iter().all(|set| set.is_empty()) {
        sets = ["ascii_letters", "digits", ".,:-_"].map(Text::from).into();
    }
    sets.iter().map(|set| characters(set)).collect::<String>().replace(['"', '\''], "")
}

/// The sets that Python's `string` module names. Any other text stands for its own characters.
fn characters(set: &str) -> String {
    let joined = |sets: &[&str]| sets.iter().map(|set| characters(set)).collect();
    match set {
        "ascii_lowercase" => ('a'..='z').collect(),
        "ascii_uppercase" => ('A'..='Z').collect(),
        "ascii_letters" => joined(&["ascii_lowercase", "ascii_uppercase"]),
        "digits" => ('0'..='9').collect(),
        "octdigits" => ('0'..='7').collect(),
        "hexdigits" => joined(&["digits", "abcdefABCDEF"]),
        "punctuation" => ('!'..='~').filter(char::is_ascii_punctuation).collect(),
        "whitespace" => " \t\n\r\x0b\x0c".to_owned(),
        "printable" => joined(&["digits", "ascii_letters", "punctuation", "whitespace"]),
        own => own.to_owned(),
    }
}

/// Reads the file and writes back what `complete` adds. The lock makes every host, and every run, agree on one password.
fn keep(path: &Path, complete: impl Fn(Option<Stored>) -> Result<Stored>) -> Result<Stored> {
    let failed =
        |error: io::Error| Error::new(format_args!("Unable to keep the password in '{}': {error}", path.display()));
    // A file that is already complete may well be read-only.
    if let Ok(mut file) = File::open(path) {
        let stored = file.lock_shared().and_then(|()| read(&mut file)).map_err(failed)?;
        if let Some(stored) = stored.filter(|stored| complete(Some(stored.clone())).is_ok_and(|whole| whole == *stored))
        {
            return Ok(stored);
        }
    }
    DirBuilder::new().recursive(true).mode(0o700).create(path.parent().unwrap_or(path)).map_err(failed)?;
    let mut file =
        File::options().read(true).write(true).create(true).truncate(false).mode(0o600).open(path).map_err(failed)?;
    let before = file.lock().and_then(|()| read(&mut file)).map_err(failed)?;
    let stored = complete(before.clone())?;
    if before.as_ref() != Some(&stored) {
        write(&mut file, &stored).map_err(failed)?;
    }
    Ok(stored)
}

fn read(file: &mut File) -> io::Result<Option<Stored>> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    let text = text::from_bytes(&bytes);
    let line = text.trim_end_matches(text::is_space);
    let (password, extras) =
        line.rsplit_once(" salt=").map_or((line, None), |(password, extras)| (password, Some(extras)));
    let (salt, ident) = match extras.and_then(|extras| extras.rsplit_once(" ident=")) {
        Some((salt, ident)) => (Some(salt), Some(ident)),
        None => (extras, None),
    };
    Ok((!bytes.is_empty()).then(|| Stored {
        password: password.into(),
        salt: salt.map(Into::into),
        ident: ident.map(Into::into),
    }))
}

/// The line only ever grows, so the password survives even if this is cut short.
fn write(file: &mut File, stored: &Stored) -> io::Result<()> {
    let extra =
        |name, value: &Option<String>| value.as_ref().map(|value| format!(" {name}={value}")).unwrap_or_default();
    let line = format!("{}{}{}\n", stored.password, extra("salt", &stored.salt), extra("ident", &stored.ident));
    let bytes = text::to_bytes(&line);
    file.rewind()?;
    file.write_all(&bytes)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}
