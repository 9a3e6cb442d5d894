//! `query('inventory_hostnames', 'web:!web2')` lists the hosts that a pattern matches.

use ferrible_value::{Result, Text, Value};

use crate::Templar;
use crate::builtin::{Builtin, Rest, builtin};

pub(super) const LOOKUP: Builtin = builtin!(inventory_hostnames(templar, terms));

fn inventory_hostnames(templar: &Templar, Rest(terms): Rest) -> Result<Value> {
    let patterns: Vec<Text> = super::splice(&terms).iter().map(Value::to_text).collect();
    Ok(templar.root_scope().select_hosts(&patterns)?.into_iter().collect())
}
