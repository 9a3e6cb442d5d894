//! The names in `ansible.builtin`, and where its former names lead.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::Kind;
use super::routing::{Removal, Route};

pub const BUILTIN: &str = "ansible.builtin";
pub const LEGACY: &str = "ansible.legacy";

const MODULES: &str = "add_host apt apt_key apt_repository assemble assert async_status blockinfile command copy cron \
    deb822_repository debconf debug dnf dnf5 dpkg_selections expect fail fetch file find gather_facts get_url getent \
    git group group_by hostname import_playbook import_role import_tasks include_role include_tasks include_vars \
    iptables known_hosts lineinfile meta mount_facts package package_facts pause ping pip raw reboot replace rpm_key \
    script service service_facts set_fact set_stats setup shell slurp stat subversion systemd systemd_service sysvinit \
    tempfile template unarchive uri user validate_argument_spec wait_for wait_for_connection yum_repository";

/// The tasks that start on the controller.
const ACTIONS: &str = "add_host assemble assert async_status command copy debug dnf fail fetch gather_facts group_by \
    include_vars package pause raw reboot script service set_fact set_stats shell template unarchive uri \
    validate_argument_spec wait_for_connection";

const LOOKUPS: &str = "config csvfile dict env file fileglob first_found indexed_items ini inventory_hostnames items \
    lines list nested password pipe random_choice sequence subelements template together unvault url varnames vars";

/// Filters and tests are left out: the template engine knows its own.
pub fn names(kind: Kind) -> impl Iterator<Item = &'static str> {
    let names = match kind {
        Kind::Module => MODULES,
        Kind::Action => ACTIONS,
        Kind::Lookup => LOOKUPS,
        _ => "",
    };
    names.split_ascii_whitespace()
}

/// A name without the prefix that ties it to Ansible itself.
pub fn short_name(name: &str) -> &str {
    name.strip_prefix("ansible.builtin.").or_else(|| name.strip_prefix("ansible.legacy.")).unwrap_or(name)
}

/// Nothing for a name that is neither built in nor known to have moved.
pub(super) fn route(kind: Kind, name: &str) -> Option<Route> {
    let removal =
        |when: &str, advice: &str| Some(Removal { when: format!("ansible-core {when}"), advice: advice.into() });
    Some(match (kind, name) {
        (Kind::Module, "apt_key" | "apt_repository") => {
            Route { deprecation: removal("version 2.25", "Use deb822_repository instead."), ..Route::default() }
        }
        (Kind::Action, "include") => Route {
            tombstone: removal("in a release after 2023-05-16", "Use include_tasks or import_tasks instead."),
            ..Route::default()
        },
        (Kind::Module | Kind::Action, "yum") => Route { redirect: Some(format!("{BUILTIN}.dnf")), ..Route::default() },
        // No name that is still built in has moved, and most runs use no other, so they never read the table.
        _ if names(kind).chain(names(Kind::Module).filter(|_| kind == Kind::Action)).any(|own| own == name) => {
            Route::default()
        }
        _ => {
            let (collection, name) = MOVED.get(&(kind.name(), name))?;
            Route { redirect: Some(format!("{collection}.{name}")), ..Route::default() }
        }
    })
}

type Pair = (&'static str, &'static str);

/// From a kind and a short name to a collection and the name there.
static MOVED: LazyLock<HashMap<Pair, Pair>> = LazyLock::new(|| {
    let mut moved = HashMap::default();
    for line in include_str!("moved.txt").lines().filter(|line| !line.starts_with('#')) {
        let mut words = line.split(' ');
        let (Some(kind), Some(collection)) = (words.next(), words.next()) else { continue };
        for word in words {
            let (old, new) = word.split_once('=').unwrap_or((word, word));
            moved.insert((kind, old), (collection, new));
        }
    }
    moved
});
