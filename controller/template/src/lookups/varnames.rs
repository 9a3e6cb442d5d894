//! `query('varnames', '^port_')` lists the variables whose names match.

use ferrible_value::{Error, Result, Value};

use crate::Templar;
use crate::builtin::{Builtin, Rest, builtin};

pub(super) const LOOKUP: Builtin = builtin!(varnames(templar, terms));

fn varnames(templar: &Templar, Rest(patterns): Rest) -> Result<Vec<Value>> {
    let (names, mut found) = (templar.scope.names(), Vec::new());
    for pattern in &patterns {
        let not_text = || {
            Error::new(format_args!(
                "Invalid setting identifier, \"{pattern}\" is not a string, it is a {}",
                pattern.type_name()
            ))
        };
        let regex = templar.env.regex(pattern.as_str().ok_or_else(not_text)?, false, false);
        let regex =
            regex.map_err(|error| error.context(format_args!("Unable to use \"{pattern}\" as a search parameter")))?;
        for name in &names {
            if regex.is_match(name).map_err(Error::new)? {
                found.push(name.into());
            }
        }
    }
    Ok(found)
}
