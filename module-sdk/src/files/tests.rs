use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt, lchown, symlink};
use std::path::Path;

use super::*;

fn names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn replacing_keeps_mode_and_extended_attributes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    fs::write(&path, "old").unwrap();
    fs::set_permissions(&path, Permissions::from_mode(0o2750)).unwrap();
    let note = xattr::set(&path, "user.note", b"kept").ok().map(|()| b"kept".to_vec());
    let old = fs::metadata(&path).unwrap();

    write_atomic(&path, b"new \xff").unwrap();

    let new = fs::metadata(&path).unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"new \xff");
    assert_eq!(new.mode(), old.mode());
    assert_ne!(new.ino(), old.ino());
    assert_eq!(xattr::get(&path, "user.note").ok().flatten(), note);
    assert_eq!(names(folder.path()), ["file"]);
}

#[test]
fn an_abandoned_write_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    fs::write(&path, "old").unwrap();
    Staged::new(&path, &Attributes::default()).unwrap().write_all(b"half").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"old");

    fs::create_dir(folder.path().join("folder")).unwrap();
    assert!(write_atomic(&folder.path().join("folder"), b"new").is_err());
    assert_eq!(names(folder.path()), ["file", "folder"]);
}

#[test]
fn backups_in_one_second_do_not_overwrite_each_other() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    assert_eq!(backup_local(&path).unwrap(), None);
    let backups = ["one", "two"].map(|content| {
        fs::write(&path, content).unwrap();
        backup_local(&path).unwrap().unwrap()
    });
    assert_eq!(backups.map(|backup| fs::read_to_string(backup).unwrap()), ["one", "two"]);
}

#[test]
fn links_resolve_unless_they_loop_or_were_planted() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap();
    fs::create_dir_all(root.join("a/b")).unwrap();
    symlink("a/b", root.join("link")).unwrap();
    symlink("loop", root.join("loop")).unwrap();
    assert_eq!(real_path(&root.join("link/../missing/./x")).unwrap(), root.join("a/missing/x"));
    assert!(real_path(&root.join("loop")).is_err());

    // Only root can make a link that belongs to someone else.
    if lchown(root.join("link"), Some(4242), None).is_ok() {
        assert!(write_atomic(&root.join("link/private"), b"").is_ok());
        fs::set_permissions(&root, Permissions::from_mode(0o1777)).unwrap();
        assert!(write_atomic(&root.join("link/shared"), b"").is_err());
        assert!(Edit::open(&root.join("link/private")).is_err());
        assert_eq!(names(&root.join("a/b")), ["private"]);
    }
}
