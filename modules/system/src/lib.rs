//! The built-in modules for commands, accounts, services and the system's settings.

mod alternatives;
mod command;
mod cron;
mod expect;
mod getent;
mod group;
mod hostname;
mod iptables;
mod locale_gen;
mod modprobe;
mod mount;
mod ping;
mod service;
mod sysctl;
mod terminal;
mod text_file;
mod timezone;
mod tool;
mod user;

use ferrible_sdk::Definition;

/// The modules that every host is sent.
pub fn modules() -> Vec<Definition> {
    vec![
        command::command(),
        command::shell(),
        cron::definition(),
        getent::definition(),
        group::definition(),
        hostname::definition(),
        ping::definition(),
        service::definition(),
        service::systemd::definition(),
        service::sysvinit::definition(),
        service::facts::definition(),
        sysctl::definition(),
        timezone::definition(),
        user::definition(),
    ]
}

/// The modules that are sent only when a task needs them.
pub fn extra_modules() -> Vec<Definition> {
    vec![
        alternatives::definition(),
        expect::definition(),
        iptables::definition(),
        locale_gen::definition(),
        modprobe::definition(),
        mount::definition(),
        mount::facts::definition(),
    ]
}
