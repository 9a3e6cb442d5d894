//! The Python behaviour that playbooks rely on, for hosts and the controller alike.

pub mod boolean;
pub mod codec;
pub mod fnmatch;
pub mod glob;
pub mod path;
#[cfg(feature = "regex")]
pub mod regex;
pub mod repr;
pub mod shell;
pub mod size;
pub mod text;
pub mod version;
