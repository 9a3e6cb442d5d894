use std::fs;
use std::os::unix::fs::symlink;

use ferrible_sdk::prelude::*;
use tar::EntryType;

/// A name, a type and a link target.
type Member = (&'static str, EntryType, &'static str);

/// A tar with these members. The names are stored unchecked.
fn archive(members: &[Member]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, kind, target) in members {
        let content: &[u8] = if kind.is_file() { b"new" } else { b"" };
        let mut header = tar::Header::new_old();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.as_old_mut().linkname[..target.len()].copy_from_slice(target.as_bytes());
        header.set_entry_type(*kind);
        header.set_mode(0o755);
        header.set_size(content.len() as u64);
        header.set_cksum();
        builder.append(&header, content).unwrap();
    }
    builder.into_inner().unwrap()
}

#[test]
fn nothing_is_written_outside_the_destination() {
    use EntryType::{Directory, Link, Regular, Symlink};
    let cases: [(&[Member], bool); 9] = [
        (&[("fine", Regular, ""), ("../outside/file", Regular, "")], false),
        (&[("fine", Regular, ""), ("link", Symlink, "../outside"), ("link/file", Regular, "")], false),
        (&[("fine", Regular, ""), ("old/file", Regular, "")], false),
        (&[("fine", Regular, ""), ("hard", Link, "../outside/file")], false),
        (&[("link", Symlink, "../outside"), ("hard", Link, "link/file")], false),
        (&[("hard", Link, "old/file")], false),
        (&[("link", Symlink, "../outside/file"), ("link", Regular, "")], true),
        (&[("old/", Directory, ""), ("old/file", Regular, "")], true),
        (&[("/outside/file", Regular, "")], true),
    ];
    for (members, unpacks) in cases {
        let root = tempfile::tempdir().unwrap();
        let [src, dest, outside] = ["archive", "dest", "outside"].map(|name| root.path().join(name));
        fs::write(&src, archive(members)).unwrap();
        fs::create_dir(&dest).unwrap();
        fs::create_dir(&outside).unwrap();
        fs::write(outside.join("file"), "old").unwrap();
        symlink(&outside, dest.join("old")).unwrap();

        let result = super::definition().test(json!({"src": src, "dest": dest, "remote_src": true})).run();

        assert_eq!(result.failed(), !unpacks, "{members:?}: {}", result.msg());
        assert_eq!(fs::read_to_string(outside.join("file")).unwrap(), "old", "{members:?}");
        assert!(unpacks || fs::read_dir(&dest).unwrap().count() == 1, "{members:?}");
    }
}

#[test]
fn a_cut_archive_is_refused_before_anything_is_written() {
    let root = tempfile::tempdir().unwrap();
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    std::io::Write::write_all(&mut packed, &archive(&[("file", EntryType::Regular, "")])).unwrap();
    let (packed, src) = (packed.finish().unwrap(), root.path().join("archive"));
    fs::write(&src, &packed[..packed.len() - 4]).unwrap();
    assert!(super::definition().test(json!({"src": src, "dest": root.path(), "remote_src": true})).run().failed());
    assert!(!root.path().join("file").exists());
}
