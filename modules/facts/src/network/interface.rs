//! What `/sys/class/net` tells of an interface.

use ferrible_sdk::prelude::*;

use crate::read;

const PROMISCUOUS: u32 = 0x100;

pub fn describe(name: &str) -> Value {
    let folder = Path::new("/sys/class/net").join(name);
    let file = |path: &str| read::file(folder.join(path));
    let mut facts = json!({"device": name});
    let mut set = |key: &str, value: Option<Value>| {
        if let Some(value) = value {
            facts[key] = value;
        }
    };
    set("macaddress", file("address").filter(|address| address != "00:00:00:00:00:00").map(Value::from));
    set("mtu", read::number::<u32>(folder.join("mtu")).map(Value::from));
    set("active", file("operstate").map(|state| json!(state != "down")));
    set("module", read::link_name(folder.join("device/driver/module")).map(Value::from));
    set("pciid", read::link_name(folder.join("device")).map(Value::from));
    set("speed", read::number::<i64>(folder.join("speed")).map(Value::from));
    set("perm_macaddress", file("bonding_slave/perm_hwaddr").map(Value::from));
    let flags = file("flags").and_then(|flags| u32::from_str_radix(flags.trim_start_matches("0x"), 16).ok());
    set("promisc", flags.map(|flags| json!(flags & PROMISCUOUS != 0)));
    facts["type"] = json!(match file("type").as_deref() {
        Some("1") => "ether",
        Some("32") => "infiniband",
        Some("512") => "ppp",
        Some("772") => "loopback",
        Some("65534") => "tunnel",
        _ => "unknown",
    });
    if folder.join("bridge").exists() {
        facts["type"] = json!("bridge");
        facts["interfaces"] = json!(read::folder(folder.join("brif")));
        facts["id"] = json!(file("bridge/bridge_id"));
        facts["stp"] = json!(file("bridge/stp_state").as_deref() == Some("1"));
    }
    if folder.join("bonding").exists() {
        facts["type"] = json!("bonding");
        facts["slaves"] = file("bonding/slaves").unwrap_or_default().split_whitespace().collect();
        for key in ["mode", "miimon", "lacp_rate"] {
            facts[key] = json!(file(&format!("bonding/{key}")).unwrap_or_default().split(' ').next());
        }
        if let Some(primary) = file("bonding/primary") {
            facts["primary"] = json!(primary);
            facts["all_slaves_active"] = json!(file("bonding/all_slaves_active").as_deref() == Some("1"));
        }
    }
    facts
}

/// Adds the offload features and the timestamping abilities, which are facts only where `ethtool` is installed.
pub fn add_ethtool_facts(name: &str, facts: &mut Value) {
    if let Some(report) = read::output("ethtool", &["-k", name]) {
        let features = read::pairs(&report).filter(|(_, state)| !state.is_empty());
        facts["features"] = features.map(|(feature, state)| (feature.replace('-', "_"), state)).collect();
    }
    if let Some(report) = read::output("ethtool", &["-T", name]) {
        let constants = |prefix| {
            report.split(prefix).skip(1).filter_map(|rest| Some(rest.split_once(')')?.0.to_lowercase())).collect()
        };
        facts["timestamping"] = constants("SOF_TIMESTAMPING_");
        facts["hw_timestamp_filters"] = constants("HWTSTAMP_FILTER_");
        if let Some(clock) = read::pair(&report, "PTP Hardware Clock").and_then(|index| index.parse::<u32>().ok()) {
            facts["phc_index"] = json!(clock);
        }
    }
}
