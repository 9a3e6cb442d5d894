//! Chance. With a seed, the results are ansible-core's.

use ferrible_value::{Error, Result, Value};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Signed;

use crate::Templar;
use crate::builtin::{Builtin, builtin};
use crate::python::operators::as_integer;
use crate::python::random::Random;

pub(super) const FILTERS: &[Builtin] =
    &[builtin!(random(templar, end, start, step, seed)), builtin!(shuffle(templar, mylist, seed))];

/// `60 | random(seed=inventory_hostname)` is a minute that is always the same for one host. A list gives an item.
fn random(templar: &Templar, end: Value, start: Option<i64>, step: Option<i64>, seed: Option<Value>) -> Result<Value> {
    let mut random = Random::new(templar, seed.as_ref())?;
    let (start, step) = (start.filter(|start| *start != 0), step.filter(|step| *step != 0));
    if let Some(end) = as_integer(&end) {
        let (start, step) = (start.unwrap_or(0), BigInt::from(step.unwrap_or(1)));
        let choices = (&end - start).div_ceil(&step);
        if !choices.is_positive() {
            return Err(Error::new(format_args!("empty range in randrange({start}, {end})")));
        }
        return Ok((BigInt::from(random.below(choices.magnitude())?) * step + start).into());
    }
    let items = templar.iterate(&end).map_err(|_| Error::new("random can only be used on sequences and integers"))?;
    if start.or(step).is_some() {
        return Err(Error::new("start and step can only be used with integer values"));
    }
    Ok(items[random.index(items.len())?].clone())
}

/// `[1, 2, 3] | shuffle` has the same items in another order. What has no items is given back.
fn shuffle(templar: &Templar, value: Value, seed: Option<Value>) -> Result<Value> {
    let Ok(mut items) = templar.iterate(&value).map(ferrible_value::List::into_vec) else { return Ok(value) };
    let mut random = Random::new(templar, seed.as_ref().filter(|seed| seed.is_truthy()))?;
    for last in (1..items.len()).rev() {
        items.swap(last, random.index(last + 1)?);
    }
    Ok(items.into())
}
