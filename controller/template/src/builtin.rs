//! Lets a plain typed function be called with Python's positional and keyword arguments.

use std::ops::Deref;

use ferrible_value::{Date, Error, List, Map, Result, Text, Value};

use crate::Templar;

/// A filter, test, lookup, method or global function.
pub(crate) struct Builtin {
    /// The usual name, then its aliases. A name from another collection is qualified.
    pub names: &'static [&'static str],
    pub run: fn(Call) -> Result<Value>,
}

/// Declares a [`Builtin`]: `builtin!(center(value, width = 80))`, or `builtin!(["length", "count"] => length(value))`.
/// The parameters are the function's, under the names that templates may pass them by.
macro_rules! builtin {
    ($function:ident $parameters:tt) => {
        builtin!([stringify!($function)] => $function $parameters)
    };
    ([$($name:expr),+] => $($function:ident)::+ ($($parameter:ident $(= $default:expr)?),*)) => {
        $crate::builtin::Builtin {
            names: &[$($name),+],
            run: |#[allow(unused_mut)] mut call| {
                let function = $($function)::+;
                $(let $parameter = builtin!(@bind call $parameter $($default)?);)*
                call.finish()?;
                $crate::builtin::Returned::into_result(function($($parameter),*))
            },
        }
    };
    (@bind $call:ident $parameter:ident) => {
        $crate::builtin::Parameter::bind(&mut $call, stringify!($parameter))?
    };
    (@bind $call:ident $parameter:ident $default:expr) => {
        $call.or(stringify!($parameter), || $default.into())?
    };
}
pub(crate) use builtin;

pub(crate) fn find(table: &'static [Builtin], name: &str) -> Option<&'static Builtin> {
    table.iter().find(|builtin| builtin.names.contains(&name))
}

/// The arguments of one call, which parameters take in turn.
pub(crate) struct Call<'a> {
    pub templar: &'a Templar<'a>,
    positional: &'a [Value],
    keywords: &'a [(Text, Value)],
    /// A bit for each keyword that has been taken.
    taken: u64,
}

impl<'a> Call<'a> {
    pub fn new(templar: &'a Templar<'a>, positional: &'a [Value], keywords: &'a [(Text, Value)]) -> Call<'a> {
        Call { templar, positional, keywords, taken: 0 }
    }

    /// Lookups ignore options that they don't know.
    pub fn ignoring_unknown_keywords(self) -> Call<'a> {
        Call { taken: u64::MAX, ..self }
    }

    fn next(&mut self, name: &str) -> Option<&'a Value> {
        if let Some(value) = self.positional.split_off_first() {
            return Some(value);
        }
        let name = name.trim_start_matches("r#");
        let index = self.keywords.iter().position(|(keyword, _)| keyword == name)?;
        self.taken |= 1u64.checked_shl(index as u32).unwrap_or(0);
        Some(&self.keywords[index].1)
    }

    fn unclaimed(&self) -> impl Iterator<Item = &'a (Text, Value)> {
        let taken = self.taken;
        let is_free = move |index: usize| taken != u64::MAX && taken.checked_shr(index as u32).unwrap_or(0) & 1 == 0;
        self.keywords.iter().enumerate().filter(move |(index, _)| is_free(*index)).map(|(_, keyword)| keyword)
    }

    pub fn or<T: FromValue>(&mut self, name: &str, default: impl FnOnce() -> Value) -> Result<T> {
        match self.next(name) {
            Some(value) => T::from_value(self.templar, value),
            None => T::from_value(self.templar, &default()),
        }
    }

    pub fn finish(&self) -> Result<()> {
        if !self.positional.is_empty() {
            return Err(Error::new(format_args!(
                "got {} more positional arguments than it takes",
                self.positional.len()
            )));
        }
        match self.unclaimed().next() {
            Some((name, _)) => Err(Error::new(format_args!("got an unexpected keyword argument '{name}'"))),
            None => Ok(()),
        }
    }
}

/// A parameter's type says how much of its argument is rendered, and what it is converted to.
pub(crate) trait FromValue: Sized {
    fn from_value(templar: &Templar, value: &Value) -> Result<Self>;
}

pub(crate) trait Parameter<'a>: Sized {
    fn bind(call: &mut Call<'a>, name: &str) -> Result<Self>;
}

impl<T: FromValue> Parameter<'_> for T {
    fn bind(call: &mut Call, name: &str) -> Result<T> {
        let value = call.next(name).ok_or_else(|| Error::new(format_args!("missing required argument '{name}'")))?;
        T::from_value(call.templar, value)
    }
}

/// Absent or `none`.
impl<T: FromValue> Parameter<'_> for Option<T> {
    fn bind(call: &mut Call, name: &str) -> Result<Option<T>> {
        call.next(name).filter(|value| !value.is_none()).map(|value| T::from_value(call.templar, value)).transpose()
    }
}

impl<'a> Parameter<'a> for &'a Templar<'a> {
    fn bind(call: &mut Call<'a>, _: &str) -> Result<Self> {
        Ok(call.templar)
    }
}

/// An argument that may be absent, where `none` is a value like any other. It is not rendered.
pub(crate) struct Given(pub Option<Value>);

impl Parameter<'_> for Given {
    fn bind(call: &mut Call, name: &str) -> Result<Given> {
        Ok(Given(call.next(name).cloned()))
    }
}

/// Python's `*args`.
pub(crate) struct Rest<T = Value>(pub Vec<T>);

impl<T: FromValue> Parameter<'_> for Rest<T> {
    fn bind(call: &mut Call, _: &str) -> Result<Rest<T>> {
        let values = std::mem::take(&mut call.positional).iter();
        values.map(|value| T::from_value(call.templar, value)).collect::<Result<_>>().map(Rest)
    }
}

/// Python's `*args`, not rendered.
impl<'a> Parameter<'a> for &'a [Value] {
    fn bind(call: &mut Call<'a>, _: &str) -> Result<Self> {
        Ok(std::mem::take(&mut call.positional))
    }
}

/// Python's `**kwargs`, not rendered.
pub(crate) struct Keywords(pub Vec<(Text, Value)>);

impl Parameter<'_> for Keywords {
    fn bind(call: &mut Call, _: &str) -> Result<Keywords> {
        let keywords =
            if call.taken == u64::MAX { call.keywords.to_vec() } else { call.unclaimed().cloned().collect() };
        call.taken = u64::MAX;
        Ok(Keywords(keywords))
    }
}

impl Keywords {
    pub fn resolve(&self, templar: &Templar) -> Result<Map> {
        self.0.iter().map(|(name, value)| Ok((name, templar.resolve(value)?))).collect()
    }
}

/// An argument just as it came: it may be undefined, or a container with entries still to render.
pub(crate) struct Lazy(pub Value);

impl FromValue for Lazy {
    fn from_value(_: &Templar, value: &Value) -> Result<Lazy> {
        Ok(Lazy(value.clone()))
    }
}

/// The items of anything iterable, each of which is as a [`Lazy`] is.
pub(crate) struct Items(pub List);

impl FromValue for Items {
    fn from_value(templar: &Templar, value: &Value) -> Result<Items> {
        templar.iterate(value).map(Items)
    }
}

/// A string and nothing else, where a [`Text`] parameter would take anything as Python prints it.
pub(crate) struct Str(pub Text);

impl Deref for Str {
    type Target = str;
    fn deref(&self) -> &str {
        &self.0
    }
}

impl FromValue for Str {
    fn from_value(templar: &Templar, value: &Value) -> Result<Str> {
        match templar.resolve(value)? {
            Value::Str(text) => Ok(Str(text)),
            other => Err(expected("str", &other)),
        }
    }
}

impl FromValue for Value {
    fn from_value(templar: &Templar, value: &Value) -> Result<Value> {
        templar.resolve(value)
    }
}

impl FromValue for Text {
    fn from_value(templar: &Templar, value: &Value) -> Result<Text> {
        templar.text(value)
    }
}

impl FromValue for bool {
    fn from_value(templar: &Templar, value: &Value) -> Result<bool> {
        templar.is_true(value)
    }
}

impl FromValue for i64 {
    fn from_value(templar: &Templar, value: &Value) -> Result<i64> {
        match templar.resolve(value)? {
            Value::Int(number) => Ok(number),
            Value::Bool(flag) => Ok(flag.into()),
            Value::BigInt(_) => Err(Error::new("the integer is too large")),
            other => {
                Err(Error::new(format_args!("'{}' object cannot be interpreted as an integer", other.type_name())))
            }
        }
    }
}

impl FromValue for f64 {
    fn from_value(templar: &Templar, value: &Value) -> Result<f64> {
        let value = templar.resolve(value)?;
        crate::python::operators::as_float(&value).ok_or_else(|| expected("a number", &value))
    }
}

/// The items of anything iterable, fully rendered.
impl FromValue for List {
    fn from_value(templar: &Templar, value: &Value) -> Result<List> {
        let items = templar.iterate(value)?;
        if items.needs_rendering() { items.iter().map(|item| templar.resolve(item)).collect() } else { Ok(items) }
    }
}

impl FromValue for Map {
    fn from_value(templar: &Templar, value: &Value) -> Result<Map> {
        match templar.resolve(value)? {
            Value::Map(map) => Ok(map),
            other => Err(expected("a dictionary", &other)),
        }
    }
}

impl FromValue for Date {
    fn from_value(templar: &Templar, value: &Value) -> Result<Date> {
        match templar.resolve(value)? {
            Value::Date(date) => Ok(date),
            other => Err(expected("a date", &other)),
        }
    }
}

pub(crate) fn expected(wanted: &str, got: &Value) -> Error {
    Error::new(format_args!("expected {wanted}, not {}", got.type_name()))
}

pub(crate) trait Returned {
    fn into_result(self) -> Result<Value>;
}

impl<T: Into<Value>> Returned for Result<T> {
    fn into_result(self) -> Result<Value> {
        self.map(Into::into)
    }
}

macro_rules! returned {
    ($($type:ty),*) => {$(
        impl Returned for $type {
            fn into_result(self) -> Result<Value> {
                Ok(self.into())
            }
        }
    )*};
}
returned!(Value, bool, i64, usize, f64, String, Text, &str, List, Vec<Value>, Map, Date);
