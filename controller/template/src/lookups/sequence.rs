//! `with_sequence: start=2 end=8 stride=3 format=n%02d`, or `2-8/3:n%02d`, gives `n02`, `n05` and `n08`.

use ferrible_value::{Error, Result, Text, Value};

use super::options::Options;
use crate::builtin::{Builtin, Rest, builtin};
use crate::python::percent;
use crate::{Templar, limits};

pub(super) const LOOKUP: Builtin = builtin!(sequence(templar, terms, options));

const OPTIONS: [&str; 5] = ["start", "end", "stride", "format", "count"];

fn sequence(templar: &Templar, Rest(terms): Rest<Text>, options: Options) -> Result<Vec<Value>> {
    if terms.is_empty() && !options.0.is_empty() {
        return numbers(&options);
    }
    Ok(terms.iter().map(|term| numbers(&read(templar, term, &options)?)).collect::<Result<Vec<_>>>()?.concat())
}

fn read(templar: &Templar, term: &str, options: &Options) -> Result<Options> {
    let short = templar.env.regex(r"^(?:(\d+)-)?(\d+)(?:/(\d+))?(?::(.+))?$", false, false)?;
    if let Some(found) = short.search(term).map_err(Error::new)? {
        let mut options = options.clone();
        options.0.update(&OPTIONS.into_iter().zip(found.groups()).filter(|(_, part)| part.is_some()).collect());
        return Ok(options);
    }
    match options.with_term(term, &OPTIONS, |name| format!("unrecognized arguments to with_sequence: ['{name}']"))? {
        (options, None) => Ok(options),
        (_, Some(rest)) => Err(Error::new(format_args!("unrecognized arguments to with_sequence: {rest}"))),
    }
}

fn numbers(options: &Options) -> Result<Vec<Value>> {
    let number = |name| options.integer(name).map(|number| number.map(i128::from));
    let (start, stride) = (number("start")?.unwrap_or(1), number("stride")?.unwrap_or(1));
    let count = match (number("count")?, number("end")?) {
        (None, None) => return Err(Error::new("must specify count or end in with_sequence")),
        (Some(_), Some(_)) => return Err(Error::new("can't specify both count and end in with_sequence")),
        _ if stride == 0 => 0,
        (Some(count), None) if count >= 0 => count,
        (None, Some(end)) if (end - start) * stride.signum() >= 0 => (end - start) / stride + 1,
        _ if stride > 0 => return Err(Error::new("to count backwards make stride negative")),
        _ => return Err(Error::new("to count forward don't make stride negative")),
    };
    limits::check_items(usize::try_from(count).unwrap_or(usize::MAX))?;
    let format = options.text("format", "%d");
    if format.matches('%').count() != 1 {
        return Err(Error::new(format_args!("bad formatting string: {format}")));
    }
    (0..count).map(|index| percent::format(&format, &(start + index * stride).into()).map(Value::from)).collect()
}
