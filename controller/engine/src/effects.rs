//! What an action's effects do to the variables and the inventory.

use ferrible_actions::Effect;
use ferrible_inventory::HostId;
use ferrible_value::Result;
use ferrible_vars::Store;

/// The coordinator does this to the run's store, and a worker to its own copy, for a loop's later items to see.
pub(crate) fn apply(store: &mut Store, host: HostId, effect: &Effect) -> Result<()> {
    match effect {
        Effect::Facts(facts) => store.add_facts(host, facts),
        Effect::Assign(vars) => store.assign(host, vars),
        Effect::Include(vars) => store.include(host, vars),
        Effect::AddHost { name, groups, vars } => {
            let inventory = store.inventory_mut();
            let added = inventory.add_host(name)?;
            vars.iter().for_each(|(key, value)| inventory.set_host_var(added, key, value));
            for group in groups {
                let group = inventory.add_group(group)?;
                inventory.add_member(group, added);
            }
            inventory.reconcile();
        }
        Effect::GroupBy { group, parents } => {
            let inventory = store.inventory_mut();
            let group = inventory.add_group(group)?;
            for parent in parents {
                let parent = inventory.add_group(parent)?;
                inventory.add_child(parent, group)?;
            }
            inventory.add_member(group, host);
            inventory.reconcile();
        }
        Effect::Stats { .. } => {}
    }
    Ok(())
}
