//! Installs roles and collections from Galaxy servers, git, archives and folders.
//!
//! Whatever is installed is first unpacked and checked beside its destination, and then renamed into place, so that a
//! failure leaves the old version as it was.

mod archive;
pub mod collections;
mod files;
mod git;
mod http;
mod requirements;
pub mod roles;
mod server;
pub mod skeleton;

pub use requirements::Requirements;
pub use server::{SERVER_OPTIONS, Server, ServerFlags, server_option};

/// What installing roles and installing collections have in common.
pub struct Installer<'a> {
    /// In the order in which they are asked.
    pub servers: Vec<Server>,
    /// For addresses that belong to no server.
    pub client: http::Client,
    /// Replace what was asked for, even if it is installed.
    pub force: bool,
    /// Replace its dependencies too.
    pub force_dependencies: bool,
    pub no_dependencies: bool,
    /// Warn of what fails, and go on.
    pub ignore_errors: bool,
    /// Takes each line of progress.
    pub say: &'a dyn Fn(&str),
}

impl<'a> Installer<'a> {
    pub fn new(
        config: &ferrible_config::Config,
        flags: &ServerFlags,
        say: &'a dyn Fn(&str),
    ) -> ferrible_value::Result<Installer<'a>> {
        Ok(Installer {
            servers: Server::all(config, flags)?,
            client: flags.client(config, None, None),
            force: false,
            force_dependencies: false,
            no_dependencies: false,
            ignore_errors: false,
            say,
        })
    }

    fn replaces(&self, was_asked_for: bool) -> bool {
        self.force_dependencies || (self.force && was_asked_for)
    }
}
