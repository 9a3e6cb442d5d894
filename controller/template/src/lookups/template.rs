//! `lookup('template', 'motd.j2')` renders a file.

use ferrible_value::{Error, Result, Text, Value};

use crate::builtin::{Builtin, Keywords, Rest, builtin, expected};
use crate::python::container_methods::open_map;
use crate::{FileOptions, Templar};

pub(super) const LOOKUP: Builtin = builtin!(template(templar, terms, options));

fn template(templar: &Templar, Rest(names): Rest<Text>, Keywords(given): Keywords) -> Result<Value> {
    let mut options = FileOptions::default();
    for (name, value) in &given {
        match name.as_str() {
            "template_vars" if value.is_none() => {}
            "template_vars" => {
                options.variables =
                    open_map(templar, value).map_err(|_| expected("a dictionary of variables", value))?
            }
            _ => drop(options.syntax.set(name, &templar.resolve(value)?)?),
        }
    }
    let render = |name: Text| {
        let missing = |error| {
            Error::new(format_args!("the template file {name} could not be found for the lookup")).with_help(error)
        };
        let path = templar.find_for_lookup("templates", &name).map_err(missing)?;
        options.name = Some(name);
        templar.render_file_value(&path, &options, true)
    };
    names.into_iter().map(render).collect()
}
