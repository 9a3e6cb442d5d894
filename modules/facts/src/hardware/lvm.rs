use ferrible_sdk::command::find_bin;
use ferrible_sdk::prelude::*;

use crate::read;

/// Volume groups are described on the disks themselves, so only LVM's own tools can tell.
pub fn facts() -> Value {
    if !nix::unistd::getuid().is_root() || find_bin("vgs").is_none() {
        return json!("N/A");
    }
    let mut groups =
        report("vgs", "vg_name,vg_size,vg_free,lv_count,pv_count", &["size_g", "free_g", "num_lvs", "num_pvs"]);
    let volumes = report("lvs", "lv_name,lv_size,vg_name", &["size_g", "vg"]);
    let disks = report("pvs", "pv_name,pv_size,pv_free,vg_name", &["size_g", "free_g", "vg"]);
    for (name, group) in &mut groups {
        let own = volumes.iter().filter(|(_, volume)| volume["vg"] == **name);
        group["lvs"] = own.map(|(name, volume)| (name.as_str(), json!({"size_g": volume["size_g"]}))).collect();
    }
    json!({"lvs": Value::from_iter(volumes), "vgs": Value::from_iter(groups), "pvs": Value::from_iter(disks)})
}

/// The rows of a report: the first column, and the rest under `keys`.
fn report(tool: &str, columns: &str, keys: &[&str]) -> Vec<(String, Value)> {
    let arguments = ["--noheadings", "--nosuffix", "--units", "g", "--separator", ",", "-o", columns];
    let row = |line: &str| {
        let mut fields = line.trim().split(',');
        Some((fields.next()?.to_owned(), keys.iter().copied().zip(fields).collect()))
    };
    read::output(tool, &arguments).unwrap_or_default().lines().filter_map(row).collect()
}
