//! `-i web1,web2:2222,`

use ferrible_value::Result;

use crate::{GroupId, Inventory, address};

fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|entry| !entry.is_empty())
}

fn add(inventory: &mut Inventory, name: &str, port: Option<u16>) -> Result<()> {
    let host = inventory.add_host_with_port(name, port)?;
    inventory.add_member(GroupId::UNGROUPED, host);
    Ok(())
}

pub(super) fn read(list: &str, inventory: &mut Inventory) -> Result<()> {
    entries(list).try_for_each(|entry| {
        let (name, port) = address::parse_address(entry).unwrap_or((entry, None));
        add(inventory, name, port)
    })
}

pub(super) fn read_with_ranges(list: &str, inventory: &mut Inventory) -> Result<()> {
    entries(list).try_for_each(|entry| {
        let (names, port) = address::expand(entry)?;
        names.iter().try_for_each(|name| add(inventory, name, port))
    })
}
