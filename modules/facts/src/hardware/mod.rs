//! Processors, memory, firmware and storage.

mod block_devices;
mod lvm;
mod processor;

use std::collections::HashSet;

use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::glob::glob;

use crate::mounts::{self, Uuids};
use crate::read;
use crate::setup::Gathering;

/// The firmware's fields whose fact has the same name.
const FIRMWARE_FIELDS: &str = "bios_date bios_vendor bios_version board_asset_tag board_name board_serial board_vendor \
    board_version chassis_asset_tag chassis_serial chassis_vendor chassis_version product_name product_serial product_uuid \
    product_version";
/// SMBIOS's chassis types, from number 0.
const CHASSIS_TYPES: &str = "Unknown,Other,Unknown,Desktop,Low Profile Desktop,Pizza Box,Mini Tower,Tower,Portable,Laptop,\
    Notebook,Hand Held,Docking Station,All In One,Sub Notebook,Space-saving,Lunch Box,Main Server Chassis,Expansion Chassis,\
    Sub Chassis,Bus Expansion Chassis,Peripheral Chassis,RAID Chassis,Rack Mount Chassis,Sealed-case PC,Multi-system,\
    CompactPCI,AdvancedTCA,Blade,Blade Enclosure,Tablet,Convertible,Detachable,IoT Gateway,Embedded PC,Mini PC,Stick PC";

pub fn facts(gathering: &Gathering) -> Value {
    let rest =
        json!({"uptime_seconds": sysinfo::System::uptime(), "lvm": lvm::facts(), "mounts": mount_facts(gathering)});
    let parts = [processor::facts(), memory(), firmware(), block_devices::facts(), rest];
    parts
        .into_iter()
        .filter_map(|part| if let Value::Object(part) = part { Some(part) } else { None })
        .flatten()
        .collect()
}

fn memory() -> Value {
    let Some(report) = read::file("/proc/meminfo") else { return Value::Null };
    let megabytes = |name| {
        read::pair(&report, name).and_then(|value| value.split(' ').next()?.parse::<i64>().ok()).unwrap_or(0) / 1024
    };
    let [total, free, buffers, cached] = ["MemTotal", "MemFree", "Buffers", "Cached"].map(megabytes);
    let [swap_total, swap_free, swap_cached] = ["SwapTotal", "SwapFree", "SwapCached"].map(megabytes);
    let reclaimable = free + buffers + cached;
    json!({
        "memtotal_mb": total,
        "memfree_mb": free,
        "swaptotal_mb": swap_total,
        "swapfree_mb": swap_free,
        "memory_mb": {
            "real": {"total": total, "used": total - free, "free": free},
            "nocache": {"free": reclaimable, "used": total - reclaimable},
            "swap": {"total": swap_total, "free": swap_free, "used": swap_total - swap_free, "cached": swap_cached},
        },
    })
}

fn firmware() -> Value {
    let field =
        |name: &str| read::file(format!("/sys/devices/virtual/dmi/id/{name}")).unwrap_or_else(|| "NA".to_owned());
    let mut facts: Value = FIRMWARE_FIELDS.split(' ').map(|name| (name, field(name))).collect();
    facts["system_vendor"] = json!(field("sys_vendor"));
    let chassis = field("chassis_type");
    let named = |number: usize| {
        CHASSIS_TYPES.split(',').nth(number).map_or_else(|| format!("unknown ({number})"), str::to_owned)
    };
    facts["form_factor"] = json!(chassis.parse().map_or(chassis, named));
    facts
}

/// The file systems that are on a device or a server.
fn mount_facts(gathering: &Gathering) -> Vec<Map> {
    let mut stored = mounts::mounted();
    stored.retain(|mount| {
        (mount.device.starts_with(['/', '\\']) || mount.device.contains(":/")) && mount.fstype != "none"
    });
    // Of several mounts on one point, only the last can be seen.
    let mut points = HashSet::new();
    stored.reverse();
    stored.retain(|mount| points.insert(mount.point.clone()));
    stored.reverse();
    let measurements: Vec<_> = stored.iter().map(mounts::Mount::measure).collect();
    let bound: HashSet<_> = mounts::bind_mounts().into_iter().map(|(point, _)| point).collect();
    let uuids = Uuids::read();
    let describe = |(mut mount, measurement): (mounts::Mount, mounts::Measurement)| {
        if bound.contains(&mount.point) && !mount.options.contains("bind") {
            mount.options += ",bind";
        }
        let mut facts = mount.describe();
        if let Some(usage) = measurement.finish(gathering.timeout) {
            facts.extend(usage);
            facts.insert("uuid".to_owned(), json!(uuids.of(&mount.device).unwrap_or("N/A")));
        } else {
            gathering.module.warn(format!("Timeout exceeded when getting mount info for {}", mount.point));
            facts.insert("note".to_owned(), json!("Could not get extra information due to timeout"));
        }
        facts
    };
    stored.into_iter().zip(measurements).map(describe).collect()
}

pub fn fibre_channel() -> Value {
    let ports = glob("/sys/class/fc_host/*/port_name").into_iter().filter_map(read::file);
    json!({"fibre_channel_wwn": ports.map(|name| name.trim_start_matches("0x").to_owned()).collect::<Value>()})
}

pub fn iscsi() -> Value {
    json!({"iscsi_iqn": read::assignments("/etc/iscsi/initiatorname.iscsi").remove("InitiatorName").unwrap_or_default()})
}

pub fn nvme() -> Value {
    let names = read::file("/etc/nvme/hostnqn").unwrap_or_default();
    json!({"hostnqn": names.lines().find(|line| line.starts_with("nqn.")).unwrap_or_default()})
}
