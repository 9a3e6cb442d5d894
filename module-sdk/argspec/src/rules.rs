//! The rules between options. Each check gives Ansible's message for the first rule that is broken.

use ferrible_pycompat::repr;

use crate::coerce::equal;
use crate::{Map, Spec};

fn missing<'a>(names: &'a [String], params: &Map) -> Vec<&'a str> {
    names.iter().map(String::as_str).filter(|&name| !params.contains_key(name)).collect()
}

fn given(names: &[String], params: &Map) -> usize {
    names.len() - missing(names, params).len()
}

pub(crate) fn mutually_exclusive(spec: &Spec, params: &Map) -> Option<String> {
    let clashes = spec.mutually_exclusive.iter().filter(|names| given(names, params) > 1);
    let clashes: Vec<_> = clashes.map(|names| names.join("|")).collect();
    (!clashes.is_empty()).then(|| format!("parameters are mutually exclusive: {}", clashes.join(", ")))
}

pub(crate) fn required(spec: &Spec, params: &Map) -> Option<String> {
    let absent = spec.options.iter().filter(|option| option.required && !params.contains_key(&option.name));
    let names = crate::sorted_list(absent.map(|option| option.name.as_str()).collect());
    (!names.is_empty()).then(|| format!("missing required arguments: {names}"))
}

pub(crate) fn required_together(spec: &Spec, params: &Map) -> Option<String> {
    let names = spec.required_together.iter().find(|names| (1..names.len()).contains(&given(names, params)))?;
    Some(format!("parameters are required together: {}", names.join(", ")))
}

pub(crate) fn required_one_of(spec: &Spec, params: &Map) -> Option<String> {
    let names = spec.required_one_of.iter().find(|names| given(names, params) == 0)?;
    Some(format!("one of the following is required: {}", names.join(", ")))
}

pub(crate) fn required_if(spec: &Spec, params: &Map) -> Option<String> {
    spec.required_if.iter().find_map(|rule| {
        params.get(&rule.option).filter(|value| equal(value, &rule.value))?;
        let absent = missing(&rule.requires, params);
        let broken = !absent.is_empty() && (!rule.any || absent.len() == rule.requires.len());
        let (value, quantity) = (repr::display(&rule.value), if rule.any { "any" } else { "all" });
        broken.then(|| {
            format!("{} is {value} but {quantity} of the following are missing: {}", rule.option, absent.join(", "))
        })
    })
}

pub(crate) fn required_by(spec: &Spec, params: &Map) -> Option<String> {
    // Unlike the other rules, this one takes null for "not given".
    let is_set = |name: &str| params.get(name).is_some_and(|value| !value.is_null());
    spec.required_by.iter().filter(|(option, _)| is_set(option)).find_map(|(option, requires)| {
        let absent: Vec<_> = requires.iter().map(String::as_str).filter(|name| !is_set(name)).collect();
        (!absent.is_empty()).then(|| format!("missing parameter(s) required by '{option}': {}", absent.join(", ")))
    })
}
