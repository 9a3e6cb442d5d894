//! The built-in filters, by subject. Each is a plain function, listed in its file's table.

mod addresses;
mod comment;
mod data;
pub(crate) mod dictionaries;
mod hashes;
mod html;
pub(crate) mod jmespath;
mod layout;
pub(crate) mod lists;
mod logic;
mod numbers;
pub(crate) mod passwords;
mod paths;
mod random;
pub(crate) mod regex;
mod selection;
pub(crate) mod sets;
mod strings;
mod time;
pub(crate) mod urls;

use crate::builtin::Builtin;

pub(crate) const ALL: &[&[Builtin]] = &[
    addresses::FILTERS,
    comment::FILTERS,
    data::FILTERS,
    dictionaries::FILTERS,
    hashes::FILTERS,
    html::FILTERS,
    jmespath::FILTERS,
    layout::FILTERS,
    lists::FILTERS,
    logic::FILTERS,
    numbers::FILTERS,
    passwords::FILTERS,
    paths::FILTERS,
    random::FILTERS,
    regex::FILTERS,
    selection::FILTERS,
    sets::FILTERS,
    strings::FILTERS,
    time::FILTERS,
    urls::FILTERS,
];
