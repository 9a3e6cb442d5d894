//! The built-in modules that read and write files.

mod acl;
mod assemble;
mod authorized_key;
mod batch;
mod blockinfile;
mod copy;
mod editing;
mod fetch;
mod file;
mod find;
mod folders;
mod ini_file;
mod known_hosts;
mod lineinfile;
mod pam_limits;
mod replace;
mod script;
mod slurp;
mod stat;
mod status;
mod synchronize;
mod temporary;
mod unarchive;

use ferrible_sdk::prelude::*;

/// The modules that every host gets.
pub fn modules() -> Vec<Definition> {
    vec![
        authorized_key::definition(),
        blockinfile::definition(),
        copy::definition(),
        fetch::definition(),
        file::definition(),
        find::definition(),
        ini_file::definition(),
        lineinfile::definition(),
        replace::definition(),
        script::definition(),
        slurp::definition(),
        stat::definition(),
        temporary::definition(),
    ]
}

/// The heavy or rare ones, which are shipped only to hosts that need them.
pub fn extra_modules() -> Vec<Definition> {
    vec![
        acl::definition(),
        assemble::definition(),
        // Its twin in the small binary hands over when keys come by HTTPS.
        authorized_key::definition(),
        known_hosts::definition(),
        pam_limits::definition(),
        synchronize::definition(),
        unarchive::definition(),
    ]
}

/// A path as results carry it, which keeps bytes that aren't UTF-8.
fn text_of(path: &Path) -> String {
    ferrible_sdk::pycompat::text::from_os(path).into_owned()
}
