//! The helper process that serves filters and tests to the controller, which generates its `main`.
//!
//! A request is the line `[function number, [arguments], {keywords}]`, and its answer `{"ok": value}` or
//! `{"error": message}`.

use std::borrow::Borrow;
use std::io::{self, BufRead, BufReader, Write};
use std::os::fd::AsFd;

use ferrible_argspec::{Opt, Spec, Type, validate};
use serde::Serialize;

use crate::{Map, Param, Result, Value, bail, json, one_shot, panics};

/// An exported function.
pub struct Function {
    pub name: &'static str,
    pub parameters: &'static [&'static str],
    pub call: fn(&Arguments) -> Result<Value>,
}

/// A call's arguments, by the parameters' names.
pub struct Arguments(Map);

impl Arguments {
    fn bind(function: &Function, positional: Vec<Value>, mut named: Map) -> Result<Self> {
        let parameters = function.parameters;
        if positional.len() > parameters.len() {
            bail!("{} takes ({}), but got {} arguments", function.name, parameters.join(", "), positional.len());
        }
        if let Some(unknown) = named.keys().find(|name| !parameters.contains(&name.as_str())) {
            bail!("{} takes ({}), but got the keyword '{unknown}'", function.name, parameters.join(", "));
        }
        for (&name, value) in parameters.iter().zip(positional) {
            if named.insert(name.to_owned(), value).is_some() {
                bail!("{} got two values for '{name}'", function.name);
            }
        }
        Ok(Self(named))
    }

    /// An argument, converted and checked as a module's option of that type is.
    pub fn owned<T: Param>(&self, name: &str) -> Result<T> {
        T::from_value(&self.validated(name, T::describe)?).map_err(|error| error.context(&format!("argument '{name}'")))
    }

    /// An argument for a parameter such as `&str`, kept alive in `slot`.
    pub fn borrowed<'a, T>(&self, name: &str, slot: &'a mut Option<T::Owned>) -> Result<&'a T>
    where
        T: ToOwned<Owned: Param> + ?Sized,
    {
        let owned: &T::Owned = slot.insert(self.owned(name)?);
        Ok(owned.borrow())
    }

    fn validated(&self, name: &str, describe: fn(&mut Opt)) -> Result<Value> {
        let mut option = Opt::new(name, Type::Str).required();
        describe(&mut option);
        let given = self.0.get(name).filter(|value| option.required || !value.is_null());
        let params = given.map(|value| (name.to_owned(), value.clone())).into_iter().collect();
        Ok(validate(&Spec::new().option(option), params)?.params.remove(name).unwrap_or_default())
    }
}

pub fn answer(value: impl Serialize) -> Result<Value> {
    Ok(serde_json::to_value(value)?)
}

/// Answers requests until the controller closes the pipe. The first line names the functions of each file.
pub fn serve(files: &[&[Function]]) -> io::Result<()> {
    crate::limit_name_services();
    let mut answers = one_shot::reserve_stdout()?;
    // A function that starts a process must not hand it the requests.
    let requests = std::fs::File::from(io::stdin().as_fd().try_clone_to_owned()?);
    nix::unistd::dup2_stdin(std::fs::File::open("/dev/null")?)?;

    let functions: Vec<_> = files.iter().copied().flatten().collect();
    let names: Value = files.iter().map(|file| file.iter().map(|function| function.name).collect::<Value>()).collect();
    answers.write_all(format!("{names}\n").as_bytes())?;
    for request in BufReader::new(requests).lines() {
        let answer = match call(&functions, &request?) {
            Ok(value) => Value::from_iter([("ok", value)]),
            Err(error) => json!({"error": error.message()}),
        };
        answers.write_all(format!("{answer}\n").as_bytes())?;
    }
    Ok(())
}

fn call(functions: &[&Function], request: &str) -> Result<Value> {
    let (number, positional, named): (usize, _, _) = serde_json::from_str(request)?;
    let Some(function) = functions.get(number) else { bail!("there is no function number {number}") };
    let arguments = Arguments::bind(function, positional, named)?;
    panics::catch(function.name, || (function.call)(&arguments))
}
