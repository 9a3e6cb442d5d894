//! A host for each combination of the layers' values, in groups named by templates.

use ferrible_config::settings;
use ferrible_template::{Environment, Templar};
use ferrible_value::{Error, Map, Result, Value};

use super::templated::{extra_vars, mapping};
use crate::{Context, GroupId, Inventory};

const MAX_HOSTS: usize = 1_000_000;

pub(super) fn read(options: &Map, inventory: &mut Inventory, context: &Context) -> Result<()> {
    let (hosts, layers) = (mapping(options, "hosts")?, mapping(options, "layers")?);
    let name = hosts.get("name").ok_or_else(|| Error::parse("'hosts' must have a name.").at(options.origin()))?;
    let count = layers.values().try_fold(1, |count: usize, layer| count.checked_mul(layer.as_items().len()));
    let count = count.filter(|count| *count <= MAX_HOSTS);
    let count = count.ok_or_else(|| Error::parse(format_args!("The layers make more than {MAX_HOSTS} hosts.")))?;

    let environment = Environment::new(context.config.clone(), context.loader.clone());
    let configured = context.config.get(&settings::GENERATOR_USE_EXTRA_VARS);
    let mut variables = extra_vars(options, configured, context);
    for mut combination in 0..count {
        for (layer, values) in layers.iter().rev().map(|(layer, values)| (layer, values.as_items())) {
            variables.insert(layer, &values[combination % values.len()]);
            combination /= values.len();
        }
        let templar = Templar::new(&environment, &variables);
        let name = templar.render(name)?.to_text();
        let host = inventory.add_host(&name)?;
        for parent in add_parents(inventory, &templar, &name, &hosts)? {
            inventory.add_member(parent, host);
        }
    }
    Ok(())
}

/// Adds the groups that `element` lists as its parents, and theirs in turn.
fn add_parents(inventory: &mut Inventory, templar: &Templar, name: &str, element: &Map) -> Result<Vec<GroupId>> {
    let mut groups = Vec::new();
    for parent in element.get("parents").map_or(&[][..], Value::as_items) {
        let (Some(parent), Some(parent_name)) = (parent.as_map(), parent.get("name")) else {
            return Err(Error::parse(format_args!("Element {name} has a parent with no name.")).at(parent.origin()));
        };
        let parent_name = templar.render(parent_name)?.to_text();
        let group = inventory.add_group(&parent_name)?;
        for (key, value) in &mapping(parent, "vars")? {
            // Templates inside lists and mappings are left for the play to render.
            let value = if matches!(value, Value::Str(_)) { templar.render(value)? } else { value.clone() };
            inventory.set_group_var(group, key, value)?;
        }
        for grandparent in add_parents(inventory, templar, &parent_name, parent)? {
            inventory.add_child(grandparent, group)?;
        }
        groups.push(group);
    }
    Ok(groups)
}
