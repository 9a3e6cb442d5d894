//! Debian's formats, shared by the apt and dpkg modules.

pub mod control;
pub mod relation;
pub mod status;
pub mod version;
