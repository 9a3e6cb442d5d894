//! Permission bits, written as a number or in chmod's symbolic form.

use nix::sys::stat;

use crate::{Error, Fields, Result, Value};

const ALL_BITS: u32 = 0o7777;
const EXECUTE: u32 = 0o111;

/// A parsed `mode` option.
#[derive(Clone, Debug, PartialEq)]
pub struct Mode(Form);

#[derive(Clone, Debug, PartialEq)]
enum Form {
    Exact(u32),
    Symbolic(Vec<Step>),
}

/// One operator and what follows it: `ug+x-w` is two steps.
#[derive(Clone, Debug, PartialEq)]
struct Step {
    /// The bits that belong to the named classes. With no class named, the umask has a say.
    classes: Option<u32>,
    operator: char,
    letters: String,
}

/// The process's file creation mask.
pub fn umask() -> u32 {
    static READING: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _alone = READING.lock();
    // The only portable way to read it is to set it; the stand-in errs on the private side.
    let mask = stat::umask(stat::Mode::from_bits_truncate(0o077));
    stat::umask(mask);
    #[allow(clippy::useless_conversion, reason = "mode_t is narrower on macOS")]
    mask.bits().into()
}

impl Mode {
    /// Exactly these permission bits.
    pub fn exact(bits: u32) -> Mode {
        Mode(Form::Exact(bits & ALL_BITS))
    }

    /// Reads an option's value: an integer as it is, text as octal or else as symbolic.
    pub fn parse(value: &Value) -> Result<Mode> {
        let malformed = |details: String| Error::new("mode must be in octal or symbolic form").set("details", details);
        let number = match value {
            Value::Number(number) if !number.is_f64() => number.as_i64().unwrap_or(-1),
            Value::String(text) => match i64::from_str_radix(text.trim().trim_start_matches("0o"), 8) {
                Ok(number) => number,
                Err(_) => {
                    let mut steps = Vec::new();
                    for clause in text.split(',') {
                        parse_clause(clause, &mut steps)
                            .ok_or_else(|| malformed(format!("bad symbolic permission for mode: {clause}")))?;
                    }
                    return Ok(Mode(Form::Symbolic(steps)));
                }
            },
            other => return Err(malformed(format!("{other} is neither text nor a whole number"))),
        };
        match u32::try_from(number) {
            Ok(bits) if bits <= ALL_BITS => Ok(Mode::exact(bits)),
            _ => Err(Error::new("Invalid mode supplied, only permission info is allowed").set("details", number)),
        }
    }

    /// The bits that a file or folder has after this mode is applied to its `current` ones.
    pub fn applied_to(&self, current: u32, is_directory: bool) -> u32 {
        match &self.0 {
            Form::Exact(bits) => *bits,
            Form::Symbolic(steps) => apply_steps(steps, current & ALL_BITS, is_directory, umask()),
        }
    }
}

fn class_bits(class: char) -> Option<u32> {
    match class {
        'u' => Some(0o4700),
        'g' => Some(0o2070),
        'o' => Some(0o1007),
        'a' => Some(ALL_BITS),
        _ => None,
    }
}

fn parse_clause(clause: &str, steps: &mut Vec<Step>) -> Option<()> {
    let (names, actions) = clause.split_at(clause.find(['+', '-', '=']).unwrap_or(clause.len()));
    let classes = names.chars().try_fold(0, |bits, name| Some(bits | class_bits(name)?))?;
    for character in actions.chars() {
        if matches!(character, '+' | '-' | '=') {
            steps.push(Step {
                classes: (classes != 0).then_some(classes),
                operator: character,
                letters: String::new(),
            });
        } else if "rwxXstugo".contains(character) {
            steps.last_mut()?.letters.push(character);
        } else {
            return None;
        }
    }
    Some(())
}

fn apply_steps(steps: &[Step], start: u32, is_directory: bool, umask: u32) -> u32 {
    steps.iter().fold(start, |mode, step| {
        let allowed = if step.classes.is_some() { ALL_BITS } else { !umask };
        let copy_of = |shift: u32| (mode >> shift & 0o7) * EXECUTE;
        let named = step.letters.chars().fold(0, |bits, letter| {
            bits | match letter {
                'r' => 0o444 & allowed,
                'w' => 0o222 & allowed,
                'x' => EXECUTE & allowed,
                'X' if is_directory || mode & EXECUTE != 0 => EXECUTE,
                's' => 0o6000,
                't' => 0o1000,
                'u' => copy_of(6),
                'g' => copy_of(3),
                'o' => copy_of(0),
                _ => 0,
            }
        });
        let classes = step.classes.unwrap_or(ALL_BITS);
        match step.operator {
            '+' => mode | named & classes,
            '-' => mode & !(named & classes),
            _ => mode & !classes | named & classes,
        }
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn applied(mode: Value, current: u32, is_directory: bool) -> u32 {
        match Mode::parse(&mode).unwrap().0 {
            Form::Exact(bits) => bits,
            Form::Symbolic(steps) => apply_steps(&steps, current, is_directory, 0o022),
        }
    }

    #[test]
    fn reads_numbers_and_symbols() {
        for (mode, current, is_directory, expected) in [
            (json!("0644"), 0, false, 0o644),
            (json!("0o2755"), 0, false, 0o2755),
            (json!(420), 0, false, 0o644),
            (json!("u=rwx,go="), 0o2777, true, 0o700),
            (json!("a+X"), 0o600, false, 0o600),
            (json!("a+X"), 0o600, true, 0o711),
            (json!("u+x,g+X"), 0o600, false, 0o710),
            (json!("g=u-w,o+t"), 0o700, true, 0o1750),
            (json!("+w"), 0o444, false, 0o644),
            (json!("ug+s"), 0o755, false, 0o6755),
        ] {
            assert_eq!(applied(mode.clone(), current, is_directory), expected, "{mode}");
        }
    }

    #[test]
    fn refuses_the_rest() {
        for mode in [json!("u=q"), json!("z+x"), json!("0999"), json!("100644"), json!(-1), json!(6.5), json!([1])] {
            assert!(Mode::parse(&mode).is_err(), "{mode}");
        }
    }

    #[test]
    fn spelling_out_any_bits_gives_them_back() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..2000 {
            let (wanted, start) = (random.u32(..=ALL_BITS), random.u32(..=ALL_BITS));
            let mut clauses = [('u', 6, 0o4000, 's'), ('g', 3, 0o2000, 's'), ('o', 0, 0o1000, 't')].map(
                |(class, shift, special, name)| {
                    let letters = [(4 << shift, 'r'), (2 << shift, 'w'), (1 << shift, 'x'), (special, name)];
                    let pick = |set| -> String {
                        letters.iter().filter(|(bit, _)| (wanted & bit != 0) == set).map(|pair| pair.1).collect()
                    };
                    match random.bool() {
                        true => format!("{class}={}", pick(true)),
                        false => format!("{class}+{}-{}", pick(true), pick(false)),
                    }
                },
            );
            random.shuffle(&mut clauses);
            let text = clauses.join(",");
            assert_eq!(applied(json!(text), start, random.bool()), wanted, "{text} on {start:o}");
            assert_eq!(applied(json!(format!("{wanted:04o}")), start, false), wanted);
        }
    }
}
