use std::fs::{self, Metadata};
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;

use ferrible_sdk::accounts::Names;
use ferrible_sdk::command::{Command, find_bin};
use ferrible_sdk::files::flags::{self, Flags};
use ferrible_sdk::files::{Algorithm, real_path, selinux};
use ferrible_sdk::prelude::*;
use nix::unistd::{AccessFlags, access};

use crate::status::describe;
use crate::text_of;

/// Report what is at a path.
///
/// # Examples
/// ```yaml
/// - stat: {path: /var/run/reboot-required}
///   register: marker
/// ```
///
/// # Returns
/// - `stat` (dict): `exists`, and if so the type (`isdir`, `isreg`, `islnk`, ...), `mode`, `uid`, `gid`, `pw_name`,
///   `gr_name`, `size`, `atime`, `mtime`, `ctime`, `inode`, `nlink`, each permission bit (`rusr`, `wgrp`, ...),
///   `readable`, `writeable`, `executable`, a link's `lnk_target` and `lnk_source`, and what the options ask for.
#[derive(Args)]
#[args(supports_check_mode)]
struct Stat {
    /// The path to look at.
    #[arg(aliases = ["dest", "name"])]
    path: PathBuf,
    /// Report on what a link leads to.
    #[arg(default = false)]
    follow: bool,
    /// Add the `checksum` of a readable file.
    #[arg(default = true)]
    get_checksum: bool,
    /// The algorithm for `checksum`.
    #[arg(default = "sha1", aliases = ["checksum", "checksum_algo"])]
    checksum_algorithm: Algorithm,
    /// Add `mimetype` and `charset`, as the `file` program tells them, or `unknown` without it.
    #[arg(default = true, aliases = ["mime", "mime_type", "mime-type"])]
    get_mime: bool,
    /// Add chattr's flags as `attributes` and `attr_flags`, and the inode's `version`.
    #[arg(default = true, aliases = ["attr", "attributes"])]
    get_attributes: bool,
    /// Add the parts of the SELinux label as `selinux_context`.
    #[arg(default = false)]
    get_selinux_context: bool,
}

pub fn definition() -> Definition {
    Definition::new("stat", run)
}

fn run(module: &Module, args: Stat) -> Outcome {
    let path = args.path.as_path();
    let metadata = match if args.follow { fs::metadata(path) } else { fs::symlink_metadata(path) } {
        Ok(metadata) => metadata,
        Err(error) if error.kind() == ErrorKind::NotFound => {
            return module.exit_json().set("stat", json!({"exists": false}));
        }
        Err(error) => return module.fail_json(error.to_string().split(" (os error").next().unwrap_or_default()),
    };

    let mut stat = Value::Object(describe(path, &metadata, &mut Names::default()));
    stat["exists"] = true.into();
    stat["block_size"] = metadata.blksize().into();
    stat["device_type"] = metadata.rdev().into();
    for (name, right) in
        [("readable", AccessFlags::R_OK), ("writeable", AccessFlags::W_OK), ("executable", AccessFlags::X_OK)]
    {
        stat[name] = access(path, right).is_ok().into();
    }
    if metadata.is_symlink() {
        stat["lnk_source"] = text_of(&real_path(path).or_else(|_| std::path::absolute(path))?).into();
        stat["lnk_target"] = text_of(&fs::read_link(path)?).into();
    }
    if args.get_checksum && metadata.is_file() && stat["readable"] == true {
        let checksum = args.checksum_algorithm.of_file(path);
        stat["checksum"] = checksum.with_context(|| format!("cannot read {}", path.display()))?.into();
    }
    if args.get_mime {
        let (mimetype, charset) = mime(path, &metadata).unwrap_or_else(|| ("unknown".into(), "unknown".into()));
        (stat["mimetype"], stat["charset"]) = (mimetype.into(), charset.into());
    }
    if args.get_attributes {
        let known = Flags::of(path).and_then(|flags| Ok((flags, flags::version(path)?))).ok();
        let flags = known.map(|(flags, _)| flags).unwrap_or_default();
        stat["version"] = known.map(|(_, version)| version.to_string()).into();
        (stat["attr_flags"], stat["attributes"]) = (flags.letters().into(), flags.names().into());
    }
    if args.get_selinux_context {
        let label = selinux::enabled().then(|| selinux::label(path)).flatten();
        stat["selinux_context"] = label.map_or_else(|| json!([null, null, null]), Value::from);
    }
    module.exit_json().set("stat", stat)
}

fn mime(path: &Path, metadata: &Metadata) -> Option<(String, String)> {
    let program = find_bin("file")?;
    // These need no process: the answer doesn't depend on the content.
    if path.is_symlink() || metadata.is_dir() {
        let kind = if path.is_symlink() { "inode/symlink" } else { "inode/directory" };
        return Some((kind.into(), "binary".into()));
    }
    let output =
        Command::new([program]).args(["--brief", "--mime-type", "--mime-encoding", "--"]).arg(path).check().ok()?;
    let (mimetype, charset) = output.stdout.trim().split_once("; charset=")?;
    Some((mimetype.into(), charset.into()))
}
