//! The built-in modules for commands, accounts, services and the system's settings.

mod command;
mod cron;
mod group;
mod ping;
mod service;
mod terminal;
mod text_file;
mod tool;
mod user;

use ferrible_sdk::Definition;

/// The modules that every host is sent.
pub fn modules() -> Vec<Definition> {
    vec![
        command::command(),
        command::shell(),
        cron::definition(),
        group::definition(),
        ping::definition(),
        service::definition(),
        service::systemd::definition(),
        service::sysvinit::definition(),
        user::definition(),
    ]
}

/// The modules that are sent only when a task needs them.
pub fn extra_modules() -> Vec<Definition> {
    Vec::new()
}
