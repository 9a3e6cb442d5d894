//! From files to typed plays, roles, blocks and tasks; collections and the routing of names. Nothing here reaches a
//! host.

mod args;
pub mod find;
mod load;
pub mod model;
mod names;

pub use args::{RAW_PARAMS, is_free_form, split_args};
pub use load::{Included, Place, Project, ProjectOptions};
pub use names::{validate_variable_name, warn_if_reserved};
