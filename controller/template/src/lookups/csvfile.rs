//! `lookup('csvfile', 'web1 file=hosts.csv delimiter=, col=2')` gives a cell of the row that starts with `web1`.

use ferrible_value::{Error, Result, Text, Value};

use super::options::Options;
use crate::Templar;
use crate::builtin::{Builtin, Rest, builtin};
use crate::python::access::position;

pub(super) const LOOKUP: Builtin = builtin!(csvfile(templar, terms, options));

const OPTIONS: [&str; 6] = ["col", "keycol", "default", "delimiter", "file", "encoding"];

fn csvfile(templar: &Templar, Rest(terms): Rest<Text>, options: Options) -> Result<Vec<Value>> {
    let no_key = || Error::new("Search key is required but was not found");
    if terms.is_empty() {
        return Err(no_key());
    }
    let mut found = Vec::new();
    for term in &terms {
        let (options, key) = options.with_term(term, &OPTIONS, |name| format!("'{name}' is not a valid option"))?;
        let cell = cell(templar, &key.ok_or_else(no_key)?, &options)?;
        found.extend_from_slice(cell.as_ref().or(options.get("default")).map_or(&[], Value::as_items));
    }
    Ok(found)
}

fn cell(templar: &Templar, key: &str, options: &Options) -> Result<Option<Value>> {
    let (column, key_column) = (options.integer("col")?.unwrap_or(1), options.integer("keycol")?.unwrap_or(0));
    let delimiter = match options.text("delimiter", "TAB").as_bytes() {
        b"TAB" | br"\t" => b'\t',
        [byte] => *byte,
        _ => return Err(Error::new("the delimiter must be one ASCII character, or TAB")),
    };
    let text =
        super::file::read_encoded(templar, &options.text("file", "ansible.csv"), &options.text("encoding", "utf-8"))?;
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    for (row, number) in reader.records().zip(1..) {
        let row = row.map_err(Error::new)?;
        let cell = |column: i64| {
            let cell = position(&column.into(), row.len()).and_then(|index| row.get(index));
            cell.ok_or_else(|| Error::new(format_args!("row {number} has no column {column}")))
        };
        if cell(key_column)? == key {
            return Ok(Some(cell(column)?.into()));
        }
    }
    Ok(None)
}
