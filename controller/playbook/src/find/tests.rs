use std::fs;

use tempfile::TempDir;

use super::*;

const POSIX: &str = "collections/ansible_collections/ansible/posix";

fn finder(files: &[(&str, &str)], environment: &[(&str, &str)]) -> (TempDir, Finder) {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    let isolated = [("ANSIBLE_COLLECTIONS_SCAN_SYS_PATH", "false"), ("ANSIBLE_COLLECTIONS_PATH", "/nonexistent")];
    let environment = isolated.iter().chain(environment).map(|&(name, value)| (name.into(), value.into()));
    let finder = Finder::new(Arc::new(Config::from_parts(None, environment).unwrap()), ["ansible.posix.sysctl".into()]);
    finder.add_playbook_folder(folder.path());
    (folder, finder)
}

fn module(finder: &Finder, name: &str) -> Option<(String, Code)> {
    let module = finder.action(name, &[]).unwrap()?.module.clone()?;
    Some((module.name.to_string(), module.code))
}

#[test]
fn a_projects_module_hides_the_builtin_but_for_its_full_name() {
    let (folder, finder) = finder(&[("library/ping.py", ""), ("library/stat.md", "")], &[]);
    let own = Some(("ping".into(), Code::File(folder.path().join("library/ping.py"))));
    assert_eq!(module(&finder, "ping"), own);
    assert_eq!(module(&finder, "ansible.legacy.ping"), own);
    assert_eq!(module(&finder, "ansible.builtin.ping"), Some(("ansible.builtin.ping".into(), Code::Native)));
    assert_eq!(module(&finder, "stat"), Some(("ansible.builtin.stat".into(), Code::Native)));
}

#[test]
fn rust_files_and_crates_are_modules() {
    let files = [("library/a.py", ""), ("library/a.rs", ""), ("library/b/Cargo.toml", ""), ("library/c/notes", "")];
    let (folder, finder) = finder(&files, &[]);
    assert_eq!(module(&finder, "a"), Some(("a".into(), Code::Rust(folder.path().join("library/a.rs")))));
    assert_eq!(module(&finder, "b"), Some(("b".into(), Code::Rust(folder.path().join("library/b")))));
    assert_eq!(module(&finder, "c"), None);
}

#[test]
fn a_native_module_stands_in_unless_a_setting_says_no() {
    let original = format!("{POSIX}/plugins/modules/sysctl.py");
    let name = "ansible.posix.sysctl".to_owned();
    for files in [&[][..], &[(original.as_str(), "")]] {
        assert_eq!(module(&finder(files, &[]).1, "sysctl"), Some((name.clone(), Code::Native)));
    }
    let (folder, finder) = finder(&[(&original, "")], &[("FERRIBLE_ORIGINAL_MODULES", "ansible.posix.*")]);
    assert_eq!(module(&finder, "sysctl"), Some((name, Code::File(folder.path().join(original)))));
}

#[test]
fn a_former_short_name_is_redirected_twice() {
    let runtime = "plugin_routing: {modules: {mount: {redirect: ansible.posix.disks.mount}}}";
    let moved = format!("{POSIX}/plugins/modules/disks/mount.py");
    let (folder, finder) = finder(&[(&format!("{POSIX}/meta/runtime.yml"), runtime), (&moved, "")], &[]);
    assert_eq!(
        module(&finder, "mount"),
        Some(("ansible.posix.disks.mount".into(), Code::File(folder.path().join(moved))))
    );
    assert_eq!(module(&finder, "mysql_user"), None);
    assert_eq!(finder.redirected(Kind::Module, "mysql_user").unwrap(), "community.mysql.mysql_user");
}

#[test]
fn a_removed_action_says_what_to_use() {
    let error = finder(&[], &[]).1.action("include", &[]).unwrap_err();
    assert!(error.message().contains("has been removed. Use include_tasks"), "{error}");
}
