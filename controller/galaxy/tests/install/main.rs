mod server;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use ferrible_config::Config;
use ferrible_galaxy::{Installer, ServerFlags, collections, roles};
use ferrible_value::{Result, Value, map, yaml};
use server::Galaxy;
use tar::EntryType;
use tempfile::TempDir;

struct World {
    galaxy: Galaxy,
    /// Another origin, as a content delivery network is.
    files: Galaxy,
    folder: TempDir,
}

impl World {
    fn new() -> World {
        World { galaxy: Galaxy::start(), files: Galaxy::start(), folder: TempDir::new().unwrap() }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) -> PathBuf {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
        self.path(name)
    }

    fn source(&self, folder: &str, name: &str, version: &str, dependencies: &str) -> PathBuf {
        let metadata = format!("{{namespace: ns, name: {name}, version: {version}, dependencies: {dependencies}}}");
        self.write(&format!("{folder}/galaxy.yml"), metadata);
        self.write(&format!("{folder}/roles/r/tasks/main.yml"), version);
        self.path(folder)
    }

    fn publish(&self, name: &str, version: &str, dependencies: &str) {
        let (_, archive) =
            collections::build(&self.source("source", name, version, dependencies), &self.path("built"), true).unwrap();
        let dependencies = yaml::parse(dependencies).unwrap();
        self.galaxy.publish(&format!("ns.{name}"), version, &dependencies, fs::read(archive).unwrap(), &self.files);
    }

    fn installer(&self, force: bool) -> Installer<'static> {
        let flags =
            ServerFlags { server: Some(self.galaxy.url.clone()), token: Some("secret".into()), ..Default::default() };
        Installer { force, ..Installer::new(&Config::default(), &flags, &|_| {}).unwrap() }
    }

    /// All that is installed afterwards.
    fn install(&self, wanted: &str, upgrade: bool, force: bool) -> Result<String> {
        let wanted = wanted.split(' ').map(collections::Requirement::parse).collect::<Result<Vec<_>>>()?;
        let options = collections::Options { destination: self.path("collections"), upgrade, ..Default::default() };
        collections::install(&wanted, &options, &self.installer(force))?;
        Ok(collections::installed(&options.destination).iter().map(ToString::to_string).collect::<Vec<_>>().join(" "))
    }

    fn install_role(&self, wanted: &str, force: bool) -> Result<String> {
        let options = roles::Options { folders: vec![self.path("roles")], keep_git: false };
        roles::install(&[roles::Requirement::parse(wanted)?], &options, &self.installer(force))?;
        let all = roles::Installed::all_in(&self.path("roles"))?.into_iter();
        Ok(all.map(|role| format!("{}:{}", role.name, role.version.unwrap_or_default())).collect::<Vec<_>>().join(" "))
    }
}

/// Names are written as they are, however wrong. A link's text is its target.
fn archive(entries: &[(&str, EntryType, &str)]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, kind, text) in entries {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_entry_type(*kind);
        header.set_mode(0o644);
        let content = if kind.is_file() {
            text.as_bytes()
        } else {
            header.set_link_name_literal(text).map(|()| &b""[..]).unwrap()
        };
        header.set_size(content.len() as u64);
        header.set_cksum();
        builder.append(&header, content).unwrap();
    }
    builder.into_inner().unwrap()
}

fn commit(folder: &Path, tag: &str) {
    let identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
    for arguments in [&["init", "-q"][..], &["add", "-A"], &["commit", "-qm", tag], &["tag", tag]] {
        let mut git = Command::new("git");
        git.env("GIT_CONFIG_GLOBAL", "/dev/null").current_dir(folder).args(identity).args(arguments);
        assert!(git.status().unwrap().success());
    }
}

#[test]
fn installs_the_newest_versions_that_agree() {
    let world = World::new();
    for version in ["1.0.0", "1.9.0", "2.0.0", "3.0.0-rc1", "1.10.0"] {
        world.publish("base", version, "{}");
    }
    world.publish("app", "1.0.0", "{ns.base: '>=1.0'}");
    world.publish("app", "2.0.0", "{ns.base: '>=2.0.0'}");
    world.publish("old", "1.0.0", "{ns.base: '<2.0.0'}");

    assert_eq!(world.install("ns.app ns.old", false, false).unwrap(), "ns.app:1.0.0 ns.base:1.10.0 ns.old:1.0.0");
    let asked = world.galaxy.state.lock().unwrap().requests.len();
    assert!(world.install("ns.app", false, false).unwrap().starts_with("ns.app:1.0.0"));
    assert_eq!(world.galaxy.state.lock().unwrap().requests.len(), asked, "what is installed needs no server");
    assert!(world.install("ns.app", true, false).unwrap().starts_with("ns.app:2.0.0 ns.base:2.0.0"));
    assert!(world.install("ns.base:3.0.0-rc1", false, false).unwrap().contains("ns.base:3.0.0-rc1"));

    let error = world.install("ns.app:2.0.0 ns.old", false, false).unwrap_err().to_string();
    assert!(error.contains("ns.base:<2.0.0 (dependency of ns.old:1.0.0)"), "{error}");
    assert!(world.install("ns.absent", false, false).unwrap_err().to_string().contains("ns.absent:* (direct request)"));

    let authorizations =
        |galaxy: &Galaxy| galaxy.state.lock().unwrap().requests.iter().map(|it| it.1.clone()).collect::<Vec<_>>();
    assert!(authorizations(&world.galaxy).iter().all(|header| header.as_deref() == Some("Token secret")));
    assert!(authorizations(&world.files).iter().all(Option::is_none));
}

#[test]
fn a_bad_checksum_leaves_the_old_version() {
    let world = World::new();
    world.publish("app", "1.0.0", "{}");
    world.install("ns.app", false, false).unwrap();
    world.files.put("/download/ns.app-1.0.0.tar.gz", "altered");
    assert!(world.install("ns.app", false, true).unwrap_err().to_string().contains("Mismatch artifact hash"));

    let installed = world.path("collections/ansible_collections/ns/app");
    let read = |name| fs::read_to_string(installed.join(name)).unwrap();
    let altered = archive(&[
        ("MANIFEST.json", EntryType::Regular, &read("MANIFEST.json")),
        ("FILES.json", EntryType::Regular, &read("FILES.json")),
        ("roles/r/tasks/main.yml", EntryType::Regular, "altered"),
    ]);
    let error = world.install(world.write("altered.tar", altered).to_str().unwrap(), false, true).unwrap_err();
    assert!(error.to_string().contains("Checksum mismatch for 'roles/r/tasks/main.yml'"), "{error}");
    assert_eq!(read("roles/r/tasks/main.yml"), "1.0.0");
    assert_eq!(fs::read_dir(installed.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn installs_from_git_and_folders() {
    let world = World::new();
    world.source("repository/all/one", "one", "1.0.0", "{ns.two: '*'}");
    world.source("repository/all/two", "two", "1.0.0", "{}");
    commit(&world.path("repository"), "first");
    let later = world.source("repository/all/two", "two", "2.0.0", "{}");
    commit(&world.path("repository"), "second");
    let url = format!("git+file://{}#/all,first", world.path("repository").display());
    assert_eq!(world.install(&url, false, false).unwrap(), "ns.one:1.0.0 ns.two:1.0.0");
    assert_eq!(world.install(later.to_str().unwrap(), false, false).unwrap(), "ns.one:1.0.0 ns.two:2.0.0");
}

#[test]
fn installs_roles_with_their_dependencies() {
    let world = World::new();
    world.write("helper/meta/main.yml", "dependencies: [local, me.web]");
    commit(&world.path("helper"), "v1");
    let meta = format!("dependencies: [{{src: 'git+file://{}', version: v1}}]", world.path("helper").display());
    let release = |name: &str| {
        world.files.put(&format!("/{name}.tar"), archive(&[("web-x/meta/main.yml", EntryType::Regular, &meta)]));
        map! { "name" => name, "download_url" => format!("{}/{name}.tar", world.files.url) }
    };
    let page = |entries: Value, next: Option<&str>| map! { "results" => entries, "next" => next };
    world.galaxy.json("/api/v1/roles/?owner__username=me&name=web", page(Value::from_iter([map! { "id" => 7 }]), None));
    world
        .galaxy
        .json("/api/v1/roles/7/versions/?page_size=50", page(Value::from_iter([release("1.9")]), Some("?page=2")));
    world.galaxy.json("/api/v1/roles/7/versions/?page=2", page(Value::from_iter([release("1.10")]), None));

    assert_eq!(world.install_role("me.web", false).unwrap(), "helper:v1 me.web:1.10");
    assert_eq!(world.install_role("me.web,1.9", false).unwrap(), "helper:v1 me.web:1.10");
    assert_eq!(world.install_role("me.web,1.9", true).unwrap(), "helper:v1 me.web:1.9");
    assert!(world.install_role("me.web,3", true).is_err());
    assert!(!world.path("roles/helper/.git").exists());
}

#[test]
fn archives_stay_inside_their_destination() {
    use EntryType::{Fifo, Link, Regular, Symlink};
    let world = World::new();
    let outside = world.write("outside/file", "untouched");
    let (file, folder) = (outside.to_str().unwrap(), outside.parent().unwrap().to_str().unwrap());
    let cases: [&[(&str, EntryType, &str)]; 8] = [
        &[("../../../outside/file", Regular, "changed")],
        &[(file, Regular, "changed")],
        &[("door", Symlink, folder), ("door/file", Regular, "changed")],
        &[("door", Symlink, folder), ("door/link", Symlink, "x")],
        &[("here", Symlink, "."), ("up", Symlink, "here/..")],
        &[("meta/.galaxy_install_info", Symlink, file)],
        &[("copy", Link, file)],
        &[("pipe", Fifo, "")],
    ];
    for entries in cases {
        let path = world.write("role.tar", archive(&[&[("meta/main.yml", Regular, "{}")], entries].concat()));
        assert!(world.install_role(path.to_str().unwrap(), true).is_err(), "{entries:?}");
        assert_eq!(fs::read_to_string(&outside).unwrap(), "untouched");
        assert_eq!((fs::read_dir(folder).unwrap().count(), fs::read_dir(world.path("roles")).unwrap().count()), (1, 0));
    }
    let path =
        world.write("role.tar", archive(&[("meta/main.yml", Regular, "{}"), ("link", Symlink, "meta/main.yml")]));
    assert!(world.install_role(&format!("{},,../escape", path.display()), true).is_err());
    assert_eq!(world.install_role(&format!("{},,fine", path.display()), true).unwrap(), "fine:");
}
