//! The built-in modules that read and write files.

mod assemble;
mod blockinfile;
mod copy;
mod editing;
mod file;
mod find;
mod folders;
mod lineinfile;
mod replace;
mod slurp;
mod stat;
mod status;
mod temporary;

use ferrible_sdk::prelude::*;

/// The modules that every host gets.
pub fn modules() -> Vec<Definition> {
    vec![
        assemble::definition(),
        blockinfile::definition(),
        copy::definition(),
        file::definition(),
        find::definition(),
        lineinfile::definition(),
        replace::definition(),
        slurp::definition(),
        stat::definition(),
        temporary::definition(),
    ]
}

/// The heavy or rare ones, which are shipped only to hosts that need them.
pub fn extra_modules() -> Vec<Definition> {
    Vec::new()
}

/// A path as results carry it, which keeps bytes that aren't UTF-8.
fn text_of(path: &Path) -> String {
    ferrible_sdk::pycompat::text::from_os(path).into_owned()
}
