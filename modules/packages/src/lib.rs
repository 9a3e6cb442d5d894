//! The built-in modules for packages, repositories and version control.

mod apk;
mod apt;
mod apt_key;
mod apt_repository;
mod deb822_repository;
mod debconf;
mod debian;
mod dnf;
mod dpkg_selections;
mod git;
mod npm;
mod openpgp;
mod package;
mod package_facts;
mod pip;
mod rpm;
mod rpm_key;
mod subversion;
mod tool;
mod yum_repository;

use ferrible_sdk::Definition;

/// The modules of the small binary. One that must download over TLS hands the call over to the large one.
pub fn modules() -> Vec<Definition> {
    vec![apk::definition(), apt::definition(), dnf::definition(), dnf::definition_5(), package::definition()]
}

/// The modules of the large binary.
pub fn extra_modules() -> Vec<Definition> {
    let mut all = modules();
    all.extend([
        apt_key::definition(),
        apt_repository::definition(),
        deb822_repository::definition(),
        debconf::definition(),
        dpkg_selections::definition(),
        git::definition(),
        npm::definition(),
        package_facts::definition(),
        pip::definition(),
        rpm_key::definition(),
        subversion::definition(),
        yum_repository::definition(),
    ]);
    all
}
