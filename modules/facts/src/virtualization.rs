//! Whether this is a container, a virtual machine, or a host of them.

use ferrible_sdk::prelude::*;

use crate::read;

/// A firmware field, how its value starts, and the hypervisor that this gives away.
const FIRMWARE_SIGNS: &[(&str, &str, &str)] = &[
    ("sys_vendor", "oVirt", "oVirt"),
    ("product_family", "RHV", "RHV"),
    ("product_name", "RHEV Hypervisor", "RHEV"),
    ("product_name", "VMware", "VMware"),
    ("product_name", "OpenStack Compute", "openstack"),
    ("product_name", "OpenStack Nova", "openstack"),
    ("product_name", "KVM", "kvm"),
    ("product_name", "Bochs", "kvm"),
    ("product_name", "AHV", "kvm"),
    ("product_name", "CloudStack KVM Hypervisor", "kvm"),
    ("bios_vendor", "Xen", "xen"),
    ("bios_vendor", "innotek GmbH", "virtualbox"),
    ("bios_vendor", "BHYVE", "bhyve"),
    ("bios_vendor", "Amazon EC2", "kvm"),
    ("bios_vendor", "DigitalOcean", "kvm"),
    ("bios_vendor", "Hetzner", "kvm"),
    ("sys_vendor", "Amazon EC2", "kvm"),
    ("sys_vendor", "DigitalOcean", "kvm"),
    ("sys_vendor", "Google", "kvm"),
    ("sys_vendor", "QEMU", "kvm"),
    ("sys_vendor", "Scaleway", "kvm"),
    ("sys_vendor", "Nutanix", "kvm"),
    ("sys_vendor", "KubeVirt", "KubeVirt"),
    ("sys_vendor", "Microsoft Corporation", "VirtualPC"),
    ("sys_vendor", "Parallels Software International", "parallels"),
    ("sys_vendor", "OpenStack Foundation", "openstack"),
];
const CONTAINERS: [&str; 6] = ["docker", "lxc", "podman", "containerd", "openvz", "container"];

/// Every sign found, as a technology and a role. The first decides `virtualization_type`.
#[derive(Default)]
struct Signs(Vec<(String, &'static str)>);

impl Signs {
    fn note(&mut self, seen: bool, technology: &str, role: &'static str) {
        if seen && !self.0.iter().any(|sign| sign.0 == technology && sign.1 == role) {
            self.0.push((technology.to_owned(), role));
        }
    }

    fn with_role(&self, role: &str) -> Vec<&str> {
        self.0.iter().filter(|sign| sign.1 == role).map(|sign| sign.0.as_str()).collect()
    }

    fn containers(&mut self) {
        let groups = read::file("/proc/1/cgroup").unwrap_or_default();
        self.note(groups.contains("/docker/") || groups.contains("/docker-"), "docker", "guest");
        self.note(groups.contains("/lxc/") || groups.contains("/machine.slice/machine-lxc"), "lxc", "guest");
        self.note(groups.contains("/system.slice/containerd.service"), "containerd", "guest");
        self.note(read::exists("/.dockerenv") || read::exists("/.dockerinit"), "docker", "guest");
        let environment = read::file("/proc/1/environ").unwrap_or_default();
        if let Some(kind) = environment.split('\0').find_map(|variable| variable.strip_prefix("container=")) {
            self.note(
                true,
                ["lxc", "podman"].into_iter().find(|name| kind.starts_with(name)).unwrap_or("container"),
                "guest",
            );
        }
        self.note(
            read::exists("/proc/vz") && !read::exists("/proc/lve"),
            "openvz",
            if read::exists("/proc/bc") { "host" } else { "guest" },
        );
        let named_by_systemd = read::file("/run/systemd/container");
        self.note(named_by_systemd.is_some(), named_by_systemd.as_deref().unwrap_or_default(), "guest");
        let contained =
            named_by_systemd.is_some() || self.with_role("guest").iter().any(|name| CONTAINERS.contains(name));
        self.note(contained, "container", "guest");
    }

    fn hypervisors(&mut self) {
        let controls_xen = read::file("/proc/xen/capabilities").is_some_and(|text| text.contains("control_d"));
        self.note(read::exists("/proc/xen"), "xen", if controls_xen { "host" } else { "guest" });
        let fields = ["sys_vendor", "product_family", "product_name", "bios_vendor"];
        let firmware =
            fields.map(|field| (field, read::file(format!("/sys/devices/virtual/dmi/id/{field}")).unwrap_or_default()));
        for (field, start, technology) in FIRMWARE_SIGNS {
            self.note(
                firmware.iter().any(|(name, value)| name == field && value.starts_with(start)),
                technology,
                "guest",
            );
        }
        let processors = read::file("/proc/cpuinfo").unwrap_or_default();
        let model = read::pair(&processors, "model name").unwrap_or_default();
        self.note(
            model.contains("QEMU Virtual CPU") || processors.contains("IBM pSeries (emulated by qemu)"),
            "kvm",
            "guest",
        );
        self.note(model.contains("UML") || processors.contains("User Mode Linux"), "uml", "guest");
        let modules = read::file("/proc/modules").unwrap_or_default();
        let loaded = |name: &str| modules.lines().any(|line| line.split(' ').next() == Some(name));
        self.note(loaded("kvm"), "kvm", "host");
        self.note(loaded("vboxdrv"), "virtualbox", "host");
        self.note(loaded("virtio"), "kvm", "guest");
        self.note(read::exists("/dev/kvm"), "kvm", "host");
    }
}

pub fn facts() -> Value {
    let mut signs = Signs::default();
    signs.containers();
    signs.hypervisors();
    let (technology, role) = signs.0.first().map_or(("NA", "NA"), |(technology, role)| (technology, role));
    json!({
        "virtualization_type": technology,
        "virtualization_role": role,
        "virtualization_tech_guest": signs.with_role("guest"),
        "virtualization_tech_host": signs.with_role("host"),
    })
}
