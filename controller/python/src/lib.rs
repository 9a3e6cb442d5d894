//! The bridge to existing Python modules and plugins. Nothing here starts Python until a run needs it.

mod imports;
mod modules;
mod plugins;

pub use ferrible_playbook::find::Installation;
pub use modules::{Bundle, Libraries, ModuleCode, plain_result};
pub use plugins::{ActionRequest, Errand, ErrandKind, PythonPlugins};
pub use plugins::{PythonCallbacks, Terminal};
