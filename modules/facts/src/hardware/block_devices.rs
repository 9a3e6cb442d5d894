use std::cell::LazyCell;
use std::collections::BTreeMap;

use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::size::bytes_to_human;

use crate::read;

/// For each kind of link, the links of each device.
struct Links([(&'static str, BTreeMap<String, Vec<String>>); 4]);

impl Links {
    fn read(disks: &[String]) -> Self {
        let published = |kind: &str| {
            let mut links = BTreeMap::<_, Vec<_>>::new();
            for name in read::folder(format!("/dev/disk/by-{kind}")) {
                if let Some(device) = read::link_name(format!("/dev/disk/by-{kind}/{name}")) {
                    links.entry(device).or_default().push(name);
                }
            }
            links
        };
        let mut masters = BTreeMap::<_, Vec<_>>::new();
        for master in disks {
            for part in read::folder(format!("/sys/block/{master}/slaves")) {
                masters.entry(part).or_default().push(master.clone());
            }
        }
        Self([
            ("ids", published("id")),
            ("uuids", published("uuid")),
            ("labels", published("label")),
            ("masters", masters),
        ])
    }

    fn of(&self, device: &str) -> Value {
        self.0.iter().map(|(kind, links)| (*kind, links.get(device).cloned().unwrap_or_default())).collect()
    }
}

pub fn facts() -> Value {
    let names = read::folder("/sys/block");
    let links = Links::read(&names);
    let controllers = LazyCell::new(|| read::output("lspci", &["-D"]).unwrap_or_default());
    let describe = |name: &String| {
        let mut facts = disk(name, &links);
        let controller =
            |address: String| controllers.lines().find_map(|line| Some(line.strip_prefix(&address)?.trim().to_owned()));
        facts["host"] = json!(pci_address(name).and_then(controller).unwrap_or_default());
        (name.clone(), facts)
    };
    let all_links: Value = links.0.iter().map(|(kind, links)| (*kind, json!(links))).collect();
    json!({"devices": names.iter().map(describe).collect::<Value>(), "device_links": all_links})
}

/// The PCI device nearest to a disk, as in `0000:00:1f.2`.
fn pci_address(disk: &str) -> Option<String> {
    let path = std::fs::read_link(format!("/sys/block/{disk}")).ok()?;
    let is_address = |part: &&str| part.len() == 12 && part.matches(':').count() == 2 && part.as_bytes()[10] == b'.';
    path.to_str()?.rsplit('/').find(is_address).map(str::to_owned)
}

fn disk(name: &str, links: &Links) -> Value {
    let folder = Path::new("/sys/block").join(name);
    let file = |path: &str| read::file(folder.join(path));
    let scheduler =
        file("queue/scheduler").and_then(|choices| Some(choices.split_once('[')?.1.split_once(']')?.0.to_owned()));
    let partitions = read::folder(&folder).into_iter().filter(|entry| entry.starts_with(name)).map(|partition| {
        let mut facts = extent(&folder.join(&partition), &partition, links);
        facts["start"] = json!(file(&format!("{partition}/start")));
        facts["sectorsize"] = json!(512);
        facts["uuid"] = facts["links"]["uuids"][0].clone();
        (partition, facts)
    });
    let mut facts = extent(&folder, name, links);
    facts["partitions"] = partitions.collect();
    facts["virtual"] = json!(1);
    for field in ["vendor", "model", "sas_address", "sas_device_handle"] {
        facts[field] = json!(file(&format!("device/{field}")));
    }
    facts["removable"] = json!(file("removable"));
    facts["support_discard"] = json!(file("queue/discard_granularity"));
    facts["rotational"] = json!(file("queue/rotational"));
    facts["scheduler_mode"] = json!(scheduler.unwrap_or_default());
    facts["sectorsize"] = file("queue/logical_block_size").map_or(json!(512), Value::from);
    // A SCSI disk's serial number follows the four-byte header of its page 0x80.
    let from_page = || {
        Some(
            String::from_utf8_lossy(std::fs::read(folder.join("device/vpd_pg80")).ok()?.get(4..)?)
                .trim_matches([' ', '\0'])
                .to_owned(),
        )
    };
    if let Some(serial) = file("device/serial").or_else(from_page).filter(|serial| !serial.is_empty()) {
        facts["serial"] = json!(serial);
    }
    let ids = facts["links"]["ids"].as_array().into_iter().flatten();
    if let Some(wwn) = ids.filter_map(|id| id.as_str()?.strip_prefix("wwn-")).next() {
        facts["wwn"] = json!(wwn);
    }
    facts
}

/// What disks and partitions have in common. The kernel counts sectors of 512 bytes, whatever the disk's own are.
fn extent(folder: &Path, name: &str, links: &Links) -> Value {
    let sectors: u64 = read::number(folder.join("size")).unwrap_or(0);
    let mapped_name = |holder: String| read::file(format!("/sys/block/{holder}/dm/name")).unwrap_or(holder);
    let holders: Value = read::folder(folder.join("holders"))
        .into_iter()
        .filter(|holder| holder.starts_with("dm-"))
        .map(mapped_name)
        .collect();
    json!({"links": links.of(name), "sectors": sectors, "size": bytes_to_human(sectors as f64 * 512.0, false, None), "holders": holders})
}
