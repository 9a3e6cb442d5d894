//! requirements.yml.

use std::path::Path;

use ferrible_value::{Error, Result, Value};

use crate::files::{field, items, read_data};
use crate::{collections, roles};

const MAX_INCLUDE_DEPTH: usize = 16;

#[derive(Default)]
pub struct Requirements {
    pub roles: Vec<roles::Requirement>,
    pub collections: Vec<collections::Requirement>,
}

impl Requirements {
    /// A mapping of `roles` and `collections`, or a list of roles.
    pub fn read(path: &Path) -> Result<Requirements> {
        let mut requirements = Requirements::default();
        requirements.add(path, 0)?;
        Ok(requirements)
    }

    fn add(&mut self, path: &Path, depth: usize) -> Result<()> {
        if !path.exists() {
            return Err(Error::new(format_args!("The requirements file '{}' does not exist.", path.display())));
        }
        let data = read_data(path)?;
        let roles = match &data {
            Value::List(roles) => roles,
            Value::Map(sections) => match sections.keys().find(|key| **key != "roles" && **key != "collections") {
                None => items(&data, "roles"),
                Some(key) => {
                    let expected = "Expecting only 'roles' and/or 'collections' as base keys in the requirements file.";
                    return Err(Error::new(format_args!("{expected} Found: {key}")).at(key.origin()));
                }
            },
            _ => return Err(Error::new(format_args!("No requirements found in file '{}'", path.display()))),
        };
        for role in roles {
            match field(role, "include") {
                Some(_) if depth >= MAX_INCLUDE_DEPTH => {
                    return Err(Error::new("Requirements files include each other without end.").at(role.origin()));
                }
                Some(included) => self.add(Path::new(&included), depth + 1)?,
                None => self.roles.push(roles::Requirement::from_entry(role).map_err(|error| error.at(role.origin()))?),
            }
        }
        for entry in items(&data, "collections") {
            self.collections
                .push(collections::Requirement::from_entry(entry).map_err(|error| error.at(entry.origin()))?);
        }
        Ok(())
    }
}
