//! The controller's half of a task.
//!
//! Some actions are done on the controller alone (`debug`), and some prepare a module's call (`template`). A module
//! without an action is called with its arguments as they are.

mod async_job;
mod builtin;
mod context;
mod effect;
mod python_action;
mod registry;
mod services;
mod step;
mod uploads;
mod url_lookup;
mod user_module;

pub use context::{Context, Engine, Modes, News};
pub use effect::{Effect, Shown};
pub use python_action::bypasses_host_loop;
pub use registry::{Builtin, Reach, all, find, run};
pub use services::Services;
pub use step::{Line, Sent, Step};
pub use url_lookup::UrlLookup;
pub use user_module::check_python_module;
