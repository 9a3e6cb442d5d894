//! `[group]`, `[group:vars]` and `[group:children]`.

use std::path::Path;

use ferrible_pycompat::{shell, text};
use ferrible_value::{Error, Map, Origin, Result, Text, Value, literal};
use indexmap::IndexMap;

use crate::{Context, GroupId, Inventory};

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Hosts,
    Vars,
    Children,
}

struct Parser<'a> {
    inventory: &'a mut Inventory,
    group: GroupId,
    section: Section,
    /// Groups that were mentioned and have no section of hosts or children yet.
    undeclared: IndexMap<String, Undeclared>,
}

struct Undeclared {
    /// What to say if it never gets one.
    error: Error,
    parents: Vec<GroupId>,
}

pub(super) fn read(path: &Path, inventory: &mut Inventory, context: &Context) -> Result<()> {
    let (content, source) = context.loader.read_source(path)?;
    let mut parser =
        Parser { inventory, group: GroupId::UNGROUPED, section: Section::Hosts, undeclared: IndexMap::new() };
    for (index, line) in text::splitlines(&content).map(str::trim).enumerate() {
        if !line.is_empty() && !line.starts_with(['#', ';']) {
            let origin = source.at(index + 1, 0);
            parser.line(line, origin).map_err(|error| error.at(origin))?;
        }
    }
    parser
        .undeclared
        .into_values()
        .min_by_key(|group| group.error.origin().map(|origin| origin.line))
        .map_or(Ok(()), |group| Err(group.error))
}

impl Parser<'_> {
    fn line(&mut self, line: &str, origin: Origin) -> Result<()> {
        if let Some((name, kind)) = header(line) {
            return self.open(name, kind, origin);
        }
        if line.starts_with('[') && line.ends_with(']') {
            return Err(Error::parse(format_args!(
                "Invalid section entry: '{line}'. Please make sure that there are no spaces in the section entry, \
                 and that there are no other invalid characters"
            )));
        }
        match self.section {
            Section::Hosts => self.hosts(line, origin),
            Section::Children => self.child(line, origin),
            Section::Vars => {
                let (key, value) = line.split_once('=').ok_or_else(|| Error::parse("Expected key=value."))?;
                let (key, value) = variable(key.trim(), value.trim(), origin);
                self.inventory.set_group_var(self.group, key, value)
            }
        }
    }

    fn open(&mut self, name: &str, kind: &str, origin: Origin) -> Result<()> {
        self.section = match kind {
            "hosts" => Section::Hosts,
            "vars" => Section::Vars,
            "children" => Section::Children,
            _ => return Err(Error::parse(format_args!("Section [{name}:{kind}] has unknown type: {kind}"))),
        };
        let was_known = self.is_known(name);
        self.group = self.inventory.add_group(name)?;
        if self.section != Section::Vars {
            let parents = self.undeclared.swap_remove(name).map(|group| group.parents).unwrap_or_default();
            return parents.into_iter().try_for_each(|parent| self.inventory.add_child(parent, self.group));
        }
        if !was_known {
            self.mention(name, format!("Section [{name}:vars] not valid for undefined group '{name}'."), origin);
        }
        Ok(())
    }

    fn is_known(&self, name: &str) -> bool {
        let renames = matches!(&*self.inventory.on_invalid_group_name, "always" | "silently");
        self.inventory.group_id(name).is_some()
            || (renames && self.inventory.group_id(&crate::groups::safe_name(name)).is_some())
    }

    fn mention(&mut self, name: &str, problem: String, origin: Origin) -> &mut Undeclared {
        let undeclared = Undeclared { error: Error::parse(problem).at(origin), parents: Vec::new() };
        self.undeclared.entry(name.into()).or_insert(undeclared)
    }

    fn child(&mut self, line: &str, origin: Origin) -> Result<()> {
        let (name, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        if !is_group_name(name) || !is_comment(rest) {
            return Err(Error::parse(format_args!("Expected group name, got: {line}")));
        }
        let parent = self.group;
        if self.is_known(name) {
            let child = self.inventory.add_group(name)?;
            return self.inventory.add_child(parent, child);
        }
        let problem =
            format!("Section [{}:children] includes undefined group '{name}'.", self.inventory.group(parent).name);
        self.mention(name, problem, origin).parents.push(parent);
        Ok(())
    }

    fn hosts(&mut self, line: &str, origin: Origin) -> Result<()> {
        let words = shell::split_with_comments(line);
        let words = words.map_err(|error| Error::parse(format_args!("Error parsing host definition: {error}")))?;
        let Some((entry, assignments)) = words.split_first() else { return Ok(()) };
        if entry == "---" || (entry.ends_with(':') && !entry.ends_with("::")) {
            return Err(Error::parse(format_args!("Invalid host pattern '{entry}' supplied; this looks like YAML.")));
        }
        let vars = assignments.iter().map(|assignment| match assignment.split_once('=') {
            Some((key, value)) => Ok(variable(key, value, origin)),
            None => Err(Error::parse("Expected key=value host variable assignment.")),
        });
        super::add_hosts(self.inventory, self.group, entry, &vars.collect::<Result<Map>>()?)
    }
}

fn is_group_name(name: &str) -> bool {
    !name.is_empty() && !name.contains(|next: char| matches!(next, ':' | ']') || next.is_whitespace())
}

fn is_comment(rest: &str) -> bool {
    rest.trim_start().chars().next().is_none_or(|first| first == '#')
}

fn header(line: &str) -> Option<(&str, &str)> {
    let (inside, rest) = line.strip_prefix('[')?.split_once(']')?;
    let (name, kind) = inside.split_once(':').unwrap_or((inside, "hosts"));
    let is_word = !kind.is_empty() && kind.chars().all(|next| next.is_alphanumeric() || next == '_');
    (is_group_name(name) && is_word && is_comment(rest)).then_some((name, kind))
}

/// A value is a Python literal if it can be, and else text.
fn variable(key: &str, value: &str, origin: Origin) -> (Value, Value) {
    let mark = |text: &Text| text.clone().at(origin).trusted();
    (mark(&key.into()).into(), literal::parse(value).unwrap_or_else(|| value.into()).map_text(&mark))
}
