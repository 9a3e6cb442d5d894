//! The groups, and who is in them.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use ferrible_value::{Error, Map, Result, Text, Value, notice};
use indexmap::IndexSet;

use crate::inventory::{Change, Hasher, set_variable};
use crate::{HostId, Inventory};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct GroupId(usize);

impl GroupId {
    pub const ALL: GroupId = GroupId(0);
    pub const UNGROUPED: GroupId = GroupId(1);

    pub fn index(self) -> usize {
        self.0
    }
}

#[derive(Clone, Default)]
pub struct Group {
    pub name: Text,
    pub vars: Map,
    /// Among groups of one depth, the variables of the highest win.
    pub priority: i64,
    /// The longest way down from `all`.
    depth: usize,
    parents: Vec<GroupId>,
    children: IndexSet<GroupId, Hasher>,
    hosts: IndexSet<HostId, Hasher>,
}

impl Group {
    pub fn children(&self) -> impl Iterator<Item = GroupId> + '_ {
        self.children.iter().copied()
    }

    /// The hosts that it lists itself.
    pub fn hosts(&self) -> impl Iterator<Item = HostId> + '_ {
        self.hosts.iter().copied()
    }
}

/// What is worked out on demand, and forgotten on any change of membership.
#[derive(Clone, Default)]
pub(crate) struct Derived {
    members: OnceLock<Vec<OnceLock<Arc<[HostId]>>>>,
    groups: OnceLock<Value>,
    pub limit: OnceLock<Result<Arc<HashSet<HostId, Hasher>>>>,
}

/// The name with `_` for each character that a variable's name can't have.
pub(crate) fn safe_name(name: &str) -> String {
    let is_safe = |index: usize, next: char| next.is_alphabetic() || (index > 0 && next.is_numeric());
    name.char_indices().map(|(index, next)| if is_safe(index, next) { next } else { '_' }).collect()
}

impl Inventory {
    pub(crate) fn reset_groups(&mut self) {
        self.groups.clear();
        self.settled_groups = 0;
        self.insert_group("all");
        self.insert_group("ungrouped");
        self.link(GroupId::ALL, GroupId::UNGROUPED);
    }

    pub fn group(&self, id: GroupId) -> &Group {
        &self.groups[id.0]
    }

    pub fn group_id(&self, name: &str) -> Option<GroupId> {
        self.groups.get_index_of(name).map(GroupId)
    }

    /// In the order they were added.
    pub fn group_ids(&self) -> impl Iterator<Item = GroupId> + use<> {
        (0..self.groups.len()).map(GroupId)
    }

    /// Adds the group unless it exists. Settings may change its name. Call `reconcile` after the last change.
    pub fn add_group(&mut self, name: &str) -> Result<GroupId> {
        if name.is_empty() {
            return Err(Error::new("Invalid empty/false group name provided."));
        }
        self.record(|_| Change::Group(name.into()));
        if let Some(id) = self.group_id(name) {
            return Ok(id);
        }
        let safe = safe_name(name);
        let (chosen, warning) = match self.on_invalid_group_name.as_str() {
            "always" => (safe.as_str(), Some("and automatically replaced")),
            "silently" => (safe.as_str(), None),
            "ignore" => (name, None),
            _ => (name, Some("but not replaced")),
        };
        if let Some(what) = warning.filter(|_| safe != name) {
            notice::verbose(4, format_args!("The group name '{name}' is not a valid variable name."));
            notice::warn(format_args!("Invalid characters were found in group names {what}, use -vvvv to see details"));
        }
        Ok(self.insert_group(chosen))
    }

    fn insert_group(&mut self, name: &str) -> GroupId {
        self.derived = Derived::default();
        let entry = self.groups.entry(name.into());
        let id = GroupId(entry.index());
        entry.or_insert_with_key(|name| Group { name: name.clone(), priority: 1, ..Group::default() });
        id
    }

    /// Whether the host is new to the group.
    pub fn add_member(&mut self, group: GroupId, host: HostId) -> bool {
        self.record(|inventory| Change::Member(inventory.group(group).name.clone(), host));
        let is_new = self.groups[group.0].hosts.insert(host);
        if is_new {
            self.hosts[host.index()].groups.push(group);
            self.unsettled_hosts.push(host);
            self.derived = Derived::default();
        }
        is_new
    }

    pub fn add_child(&mut self, parent: GroupId, child: GroupId) -> Result<()> {
        let names = (self.group(parent).name.clone(), self.group(child).name.clone());
        if parent == child {
            return Err(Error::new(format_args!("can't add group '{}' to itself", names.0)));
        }
        if !self.group(parent).children.contains(&child) {
            let has_children = !self.group(child).children.is_empty();
            if has_children && self.walk([parent], |group| group.parents.iter().copied()).contains(&child) {
                let (parent, child) = names;
                return Err(Error::new(format_args!(
                    "Adding group '{child}' as child to '{parent}' creates a recursive dependency loop."
                )));
            }
            self.link(parent, child);
        }
        self.record(|_| Change::Child(names.0, names.1));
        Ok(())
    }

    fn link(&mut self, parent: GroupId, child: GroupId) {
        self.groups[parent.0].children.insert(child);
        self.groups[child.0].parents.push(parent);
        self.derived = Derived::default();
        let mut deeper = vec![(child, self.group(parent).depth + 1)];
        while let Some((id, depth)) = deeper.pop() {
            let group = &mut self.groups[id.0];
            if group.depth < depth {
                group.depth = depth;
                deeper.extend(group.children().map(|child| (child, depth + 1)));
            }
        }
    }

    pub fn set_group_var(&mut self, group: GroupId, key: impl Into<Value>, value: impl Into<Value>) -> Result<()> {
        let (key, value, group) = (key.into(), value.into(), &mut self.groups[group.0]);
        if key == "ansible_group_priority" {
            let invalid = || Error::parse("ansible_group_priority must be an integer.").at(key.origin());
            group.priority = value.to_int().ok_or_else(invalid)?;
        } else {
            set_variable(&mut group.vars, key, value, self.merges_hashes);
        }
        Ok(())
    }

    /// Puts each group that has no parent in `all`, and in `ungrouped` just the hosts that have no other group.
    pub fn reconcile(&mut self) {
        let mut names = Vec::new();
        for id in (self.settled_groups..self.groups.len()).map(GroupId) {
            if id != GroupId::ALL && self.group(id).parents.is_empty() {
                self.link(GroupId::ALL, id);
            }
            names.push(self.group(id).name.clone());
        }
        self.settled_groups = self.groups.len();

        let mut grouped = HashSet::<_, Hasher>::default();
        for id in std::mem::take(&mut self.unsettled_hosts) {
            let host = &mut self.hosts[id.index()];
            let was_ungrouped = host.groups.contains(&GroupId::UNGROUPED);
            let has_group = host.groups.iter().any(|group| *group > GroupId::UNGROUPED);
            if has_group && was_ungrouped {
                host.groups.retain(|group| *group != GroupId::UNGROUPED);
                grouped.insert(id);
            } else if !has_group && !was_ungrouped && !host.implicit {
                host.groups.push(GroupId::UNGROUPED);
                self.groups[GroupId::UNGROUPED.0].hosts.insert(id);
            }
            names.push(host.name.clone());
            self.derived = Derived::default();
        }
        if !grouped.is_empty() {
            self.groups[GroupId::UNGROUPED.0].hosts.retain(|host| !grouped.contains(host));
        }
        for name in names.iter().filter(|name| self.groups.contains_key(*name) && self.listed.contains_key(*name)) {
            notice::warn(format_args!("Found both group and host with same name: {name}"));
        }
    }

    /// `start`, and all that `next` leads to, nearest first.
    fn walk<'a, Next: Iterator<Item = GroupId>>(
        &'a self,
        start: impl IntoIterator<Item = GroupId>,
        next: impl Fn(&'a Group) -> Next,
    ) -> IndexSet<GroupId, Hasher> {
        let mut found: IndexSet<_, _> = start.into_iter().collect();
        let mut visited = 0;
        while let Some(id) = found.get_index(visited).copied() {
            found.extend(next(self.group(id)));
            visited += 1;
        }
        found
    }

    /// A group's own hosts, then its children's, then theirs.
    pub fn members(&self, group: GroupId) -> &[HostId] {
        let members = self.derived.members.get_or_init(|| vec![OnceLock::new(); self.groups.len()]);
        members[group.0].get_or_init(|| {
            let hosts = self.walk([group], Group::children).into_iter().flat_map(|id| self.group(id).hosts());
            let hosts = hosts.filter(|host| group != GroupId::ALL || !self.host(*host).implicit);
            hosts.collect::<IndexSet<_, Hasher>>().into_iter().collect()
        })
    }

    /// Every group that holds the host, but for `all`, in the order in which their variables apply.
    pub fn groups_of(&self, host: HostId) -> Arc<[GroupId]> {
        let groups = self.walk(self.host(host).groups.iter().copied(), |group| group.parents.iter().copied());
        let mut groups: Vec<_> = groups.into_iter().filter(|group| *group != GroupId::ALL).collect();
        groups.sort_by_key(|id| {
            let group = self.group(*id);
            (group.depth, group.priority, &group.name)
        });
        groups.into()
    }

    /// The variable `group_names`.
    pub fn group_names(&self, host: HostId) -> Value {
        let mut names: Vec<_> = self.groups_of(host).iter().map(|group| &self.group(*group).name).collect();
        names.sort();
        names.into_iter().collect()
    }

    /// The variable `groups`.
    pub fn groups(&self) -> Value {
        let names = |group| self.members(group).iter().map(|host| &self.host(*host).name).collect::<Value>();
        let all = || self.group_ids().map(|id| (&self.group(id).name, names(id))).collect::<Map>().into();
        self.derived.groups.get_or_init(all).clone()
    }
}
