//! `lookup('unvault', 'key.pem')` reads a file whole, decrypting it if need be.

use ferrible_value::{Result, Text, Value};

use crate::Templar;
use crate::builtin::{Builtin, Rest, builtin};

pub(super) const LOOKUP: Builtin = builtin!(unvault(templar, terms));

fn unvault(templar: &Templar, Rest(names): Rest<Text>) -> Result<Value> {
    names.iter().map(|name| super::file::read(templar, name)).collect()
}
