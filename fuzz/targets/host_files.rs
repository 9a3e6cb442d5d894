//! The files that modules edit on a host, read in check mode from a scratch folder. The first line is also an argument.
#![no_main]

use std::sync::LazyLock;

use ferrible_sdk::{Definition, Value, json};

static MODULES: LazyLock<Vec<Definition>> = LazyLock::new(|| {
    use {ferrible_modules_files as files, ferrible_modules_packages as packages, ferrible_modules_system as system};
    let lists = [files::modules, files::extra_modules, system::modules, system::extra_modules, packages::extra_modules];
    lists.into_iter().flat_map(|list| list()).collect()
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&choice, content)) = data.split_first() else { return };
    let line = String::from_utf8_lossy(content).lines().next().unwrap_or_default().to_owned();
    // A key may be an address to download from.
    if line.contains("://") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.repo");
    std::fs::write(&path, content).unwrap();
    let (name, mut args) = match choice % 10 {
        0 => ("lineinfile", json!({"path": path, "regexp": "^a", "line": line})),
        1 => ("blockinfile", json!({"path": path, "block": line})),
        2 => ("ini_file", json!({"path": path, "section": "a", "option": "b", "value": line})),
        3 => ("known_hosts", json!({"path": path, "name": "a", "key": line})),
        4 => ("authorized_key", json!({"path": path, "user": "root", "manage_dir": false, "key": line})),
        5 => ("pam_limits", json!({"dest": path, "domain": "a", "limit_type": "soft", "limit_item": "nofile", "value": "1"})),
        6 => ("cron", json!({"cron_file": path, "user": "root", "name": "a", "job": line})),
        7 => ("mount", json!({"fstab": path, "path": "/a", "src": line, "fstype": "tmpfs", "state": "present"})),
        8 => ("sysctl", json!({"sysctl_file": path, "name": "a", "value": line, "reload": false})),
        _ => ("yum_repository", json!({"reposdir": folder.path(), "name": "a", "description": line, "baseurl": "a"})),
    };
    (args["_ansible_check_mode"], args["_ansible_diff"]) = (true.into(), true.into());
    let module = MODULES.iter().find(|module| module.name == name).unwrap();
    let result = Value::from(module.run(args.as_object().unwrap().clone()));
    assert!(!result["msg"].as_str().is_some_and(|said| said.starts_with("the module panicked")), "{result}");
    assert_eq!(std::fs::read(&path).unwrap(), content);
});
