//! An inventory in the shape that each format gives it.

use std::collections::HashSet;

use ferrible_inventory::{GroupId, HostId, Inventory};
use ferrible_value::{Map, Result, Text, Value, map};

use super::variables::Variables;

pub struct Listing<'a> {
    variables: &'a Variables,
    inventory: &'a Inventory,
    /// The hosts within `--limit`.
    selected: HashSet<HostId>,
    /// A host's variables and a group's contents are given only where it first appears.
    shown_hosts: HashSet<HostId>,
    shown_groups: HashSet<GroupId>,
}

fn without_empty(mut entries: Map) -> Map {
    entries.entries_mut().retain(|_, value| value.is_truthy());
    entries
}

/// Untrusted text would be written with a mark.
fn plain(name: &Text) -> Value {
    name.clone().trusted().into()
}

impl<'a> Listing<'a> {
    pub fn new(variables: &'a Variables) -> Result<Listing<'a>> {
        let inventory = variables.inventory();
        let selected = inventory.select("all")?.into_iter().collect();
        Ok(Listing { variables, inventory, selected, shown_hosts: HashSet::new(), shown_groups: HashSet::new() })
    }

    fn hosts(&self, group: GroupId) -> Vec<HostId> {
        self.inventory
            .group(group)
            .hosts()
            .filter(|host| group != GroupId::ALL && self.selected.contains(host))
            .collect()
    }

    fn hosts_with_vars(&mut self, group: GroupId) -> Result<Map> {
        let mut hosts = Map::new();
        for host in self.hosts(group) {
            let vars = if self.shown_hosts.insert(host) { self.variables.of_host(host)? } else { Map::new() };
            hosts.insert(plain(&self.inventory.host(host).name), vars);
        }
        Ok(hosts)
    }

    fn group_vars(&self, group: GroupId) -> Result<Map> {
        if self.variables.exports { self.variables.of_group(group) } else { Ok(Map::new()) }
    }

    fn names(&self, groups: impl Iterator<Item = GroupId>) -> Value {
        groups.map(|group| plain(&self.inventory.group(group).name)).collect()
    }

    /// What an inventory script prints.
    pub fn flat(self) -> Result<Map> {
        let mut groups = Map::new();
        for id in self.inventory.group_ids() {
            let group = self.inventory.group(id);
            let hosts: Value = self.hosts(id).into_iter().map(|host| plain(&self.inventory.host(host).name)).collect();
            let entry =
                map! { "hosts" => hosts, "children" => self.names(group.children()), "vars" => self.group_vars(id)? };
            groups.insert(&group.name, without_empty(entry));
        }
        let vars =
            self.selected.iter().map(|host| Ok((&self.inventory.host(*host).name, self.variables.of_host(*host)?)));
        let hostvars = without_empty(vars.collect::<Result<Map>>()?);
        groups.insert("_meta", map! { "hostvars" => hostvars, "profile" => plain(&"inventory_legacy".into()) });
        Ok(without_empty(groups))
    }

    /// A YAML inventory.
    pub fn nested(mut self) -> Result<Map> {
        Ok(without_empty(map! { "all" => self.subtree(GroupId::ALL)? }))
    }

    fn subtree(&mut self, id: GroupId) -> Result<Map> {
        let mut children = Map::new();
        for child in self.inventory.group(id).children() {
            let is_first = self.shown_groups.insert(child);
            let contents = if is_first { self.subtree(child)? } else { Map::new() };
            if !is_first || !contents.is_empty() {
                children.insert(plain(&self.inventory.group(child).name), contents);
            }
        }
        Ok(without_empty(
            map! { "children" => children, "hosts" => self.hosts_with_vars(id)?, "vars" => self.group_vars(id)? },
        ))
    }

    /// A TOML inventory, in which `all` is implied.
    pub fn tables(mut self) -> Result<Map> {
        let mut groups = Map::new();
        for id in self.inventory.group_ids() {
            let group = self.inventory.group(id);
            let children = self.names(group.children().filter(|_| id != GroupId::ALL));
            let entry =
                map! { "children" => children, "hosts" => self.hosts_with_vars(id)?, "vars" => self.group_vars(id)? };
            groups.insert(&group.name, without_empty(entry));
        }
        Ok(without_empty(groups))
    }
}

pub fn graph(variables: &Variables, top: GroupId, with_vars: bool) -> Result<String> {
    let mut graph = Graph { variables, with_vars, text: String::new() };
    graph.group(top, 0)?;
    Ok(graph.text)
}

struct Graph<'a> {
    variables: &'a Variables,
    with_vars: bool,
    text: String,
}

impl Graph<'_> {
    fn line(&mut self, label: &str, depth: usize) {
        self.text += &format!("{}{}{label}\n", "  |".repeat(depth), if depth > 0 { "--" } else { "" });
    }

    fn vars(&mut self, depth: usize, find: impl FnOnce(&Variables) -> Result<Map>) -> Result<()> {
        let vars = if self.with_vars { find(self.variables)? } else { Map::new() };
        let mut entries: Vec<_> = vars.iter().map(|(name, value)| (name.to_text(), value)).collect();
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries.into_iter().for_each(|(name, value)| self.line(&format!("{{{name} = {value}}}"), depth));
        Ok(())
    }

    fn group(&mut self, id: GroupId, depth: usize) -> Result<()> {
        let inventory = self.variables.inventory();
        let group = inventory.group(id);
        self.line(&format!("@{}:", group.name), depth);
        group.children().try_for_each(|child| self.group(child, depth + 1))?;
        for host in group.hosts().filter(|_| id != GroupId::ALL) {
            self.line(&inventory.host(host).name, depth + 1);
            self.vars(depth + 2, |variables| variables.of_host(host))?;
        }
        self.vars(depth + 1, |variables| variables.of_group(id))
    }
}
