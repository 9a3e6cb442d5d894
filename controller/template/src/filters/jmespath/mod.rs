//! `json_query`. It works on values directly, since the JMESPath crate sorts a dictionary's keys and copies the data.

mod functions;
mod parse;

use std::sync::Arc;

use ferrible_value::{Error, Map, Result, Text, Value};

pub(crate) use self::parse::Query;
use crate::builtin::{Builtin, builtin};
use crate::python::access;
use crate::python::compare::Comparison;
use crate::{Templar, limits};

pub(super) const FILTERS: &[Builtin] = &[builtin!(["community.general.json_query"] => json_query(templar, data, expr))];

/// `users | json_query('[?admin].name')` lists the administrators' names.
fn json_query(templar: &Templar, data: Value, text: Text) -> Result<Value> {
    let query =
        templar.env.queries.get(text.as_str(), || Ok((text.shared().clone(), Arc::new(parse::parse(&text)?))))?;
    query.apply(templar, &data)
}

/// Unlike in Python, 0 is true.
fn is_true(value: &Value) -> bool {
    value.is_truthy() || matches!(value, Value::Int(_) | Value::Float(_))
}

impl Query {
    fn apply(&self, templar: &Templar, data: &Value) -> Result<Value> {
        let apply = |query: &Query, data: &Value| limits::with_stack(|| query.apply(templar, data));
        Ok(match (self, data) {
            (Query::Current, _) => data.clone(),
            (Query::Literal(value), _) => value.clone(),
            (Query::Field(name), _) => data.get(name).into(),
            (Query::Then(parts), _) => apply(&parts[1], &apply(&parts[0], data)?)?,
            (Query::Or(parts) | Query::And(parts), _) => match apply(&parts[0], data)? {
                left if is_true(&left) == matches!(self, Query::Or(_)) => left,
                _ => apply(&parts[1], data)?,
            },
            (Query::Not(operand), _) => (!is_true(&apply(operand, data)?)).into(),
            (Query::Compare(comparison, parts), _) => {
                compare(templar, *comparison, &apply(&parts[0], data)?, &apply(&parts[1], data)?)?
            }
            (Query::Function(name, arguments), _) => functions::call(templar, name, arguments, data)?,
            (Query::Reference(_), _) => return Err(Error::new("&expression can only be a function's argument")),
            (_, Value::None) => Value::None,
            (Query::List(queries), _) => queries.iter().map(|query| apply(query, data)).collect::<Result<_>>()?,
            (Query::Hash(entries), _) => {
                entries.iter().map(|(name, query)| Ok((name, apply(query, data)?))).collect::<Result<Map>>()?.into()
            }
            (Query::Values, Value::Map(map)) => map.values().collect(),
            (Query::Index(index), Value::List(_)) => access::entry(templar, data, &(*index).into())?.into(),
            (Query::Slice([start, stop, step]), Value::List(_)) => access::slice(templar, data, [start, stop, step])?,
            (Query::Flatten, Value::List(items)) => {
                let flat = crate::lookups::splice(items);
                limits::check_items(flat.len())?;
                flat.into()
            }
            (Query::Each(query), Value::List(items)) => {
                let results = items.iter().map(|item| apply(query, item));
                results.filter(|result| !matches!(result, Ok(Value::None))).collect::<Result<_>>()?
            }
            (Query::Filter(condition), Value::List(items)) => {
                let kept = |item| apply(condition, item).map(|verdict| is_true(&verdict).then_some(item)).transpose();
                items.iter().filter_map(kept).collect::<Result<_>>()?
            }
            _ => Value::None,
        })
    }
}

fn compare(templar: &Templar, comparison: Comparison, left: &Value, right: &Value) -> Result<Value> {
    let kinds = [left, right].map(functions::kind);
    Ok(match comparison {
        Comparison::Equal | Comparison::NotEqual => {
            ((kinds[0] == kinds[1] && left == right) == (comparison == Comparison::Equal)).into()
        }
        _ if kinds.iter().all(|kind| matches!(*kind, "number" | "string")) => {
            comparison.holds(templar, left, right)?.into()
        }
        _ => Value::None,
    })
}
