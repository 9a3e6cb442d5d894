use std::collections::BTreeSet;
use std::sync::Arc;

use ferrible_config::Config;
use ferrible_value::{Loader, Map, Result};
use tempfile::TempDir;

use crate::{Context, Inventory, VarsFolders, address, parse_address};

const SITE: &str = "
lone
[web]
web[01:03].example port=80 mode=0644 names=\"['a', 'b']\"
[db]
db1:2222
[::2]:22
[prod:children]
web
db
[prod:vars]
motto = it's \"fine\"
[edge]
web02.example
";

fn write(folder: &TempDir, name: &str, text: &str) {
    let path = folder.path().join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, text).unwrap();
}

fn with_context<T>(work: impl FnOnce(&Context) -> T) -> T {
    let strict = [("ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED".into(), "1".into())];
    let config = Arc::new(Config::from_parts(None, strict).unwrap());
    work(&Context { config: &config, loader: &Arc::default(), extra_vars: &Map::new(), playbook_dir: None })
}

fn load(files: &[(&str, &str)]) -> Result<(Inventory, TempDir)> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| write(&folder, name, text));
    Ok((with_context(|context| Inventory::load(&[folder.path().display().to_string()], context))?, folder))
}

fn names(inventory: &Inventory, pattern: &str) -> String {
    let hosts = inventory.select(pattern).unwrap();
    hosts.iter().map(|host| inventory.host(*host).name.as_str()).collect::<Vec<_>>().join(" ")
}

fn var(inventory: &Inventory, host: &str, name: &str) -> String {
    format!("{:?}", inventory.host(inventory.host_id(host).unwrap()).vars[name])
}

#[test]
fn patterns_select_in_ansibles_order() {
    let (inventory, _folder) = load(&[("hosts", SITE)]).unwrap();
    for (pattern, expected) in [
        ("all", "lone web02.example web01.example web03.example db1 ::2"),
        ("!edge:prod:&web", "web01.example web03.example"),
        ("db, lone", "db1 ::2 lone"),
        ("::2", "::2"),
        ("web[-1]", "web03.example"),
        ("web[1:]", "web02.example web03.example"),
        ("web[0:1]:db[0]", "web01.example web02.example db1"),
        ("*3.ex*", "web03.example"),
        ("~(lo|db)\\w", "lone db1"),
        ("ungrouped", "lone"),
        ("127.0.0.1", "127.0.0.1"),
        ("localhost", "127.0.0.1"),
        ("nothing", ""),
    ] {
        assert_eq!(names(&inventory, pattern), expected, "{pattern}");
    }
    assert!(inventory.select("web[3]").is_err());
}

#[test]
fn a_limit_narrows_every_pattern() {
    let (mut inventory, folder) = load(&[("hosts", SITE), ("failed.retry", "\u{feff}db1\r\n\r\nlone\r\n")]).unwrap();
    inventory.set_limit(Some(&format!("@{}/failed.retry,edge", folder.path().display()))).unwrap();
    assert_eq!(names(&inventory, "prod,localhost"), "web02.example db1");
}

#[test]
fn ini_values_are_typed_whatever_the_line_endings() {
    for text in [SITE.to_owned(), format!("\u{feff}{}", SITE.trim_start().replace('\n', "\r\n"))] {
        let (inventory, _folder) = load(&[("hosts", &text)]).unwrap();
        let values = ["port", "mode", "names"].map(|name| var(&inventory, "web01.example", name));
        assert_eq!(values, ["80", "'0644'", "['a', 'b']"]);
        assert_eq!([var(&inventory, "db1", "ansible_port"), var(&inventory, "::2", "ansible_port")], ["2222", "22"]);
        assert_eq!(inventory.group(inventory.group_id("prod").unwrap()).vars["motto"], "it's \"fine\"");
    }
}

#[test]
fn groups_apply_by_depth_then_priority_then_name() {
    let text = "a: {children: {deep: {hosts: h}}}\nb: {hosts: h, vars: {ansible_group_priority: 5}}\nc: {hosts: h}\n";
    let (inventory, _folder) = load(&[("hosts.yml", text)]).unwrap();
    let groups = inventory.groups_of(inventory.host_id("h").unwrap());
    assert_eq!(groups.iter().map(|id| inventory.group(*id).name.as_str()).collect::<Vec<_>>(), ["a", "c", "b", "deep"]);
}

#[test]
fn malformed_sources_are_not_read() {
    for text in [
        "[a:vars]\nx=1",
        "[a:children]\nb",
        "[a b]",
        "[a:kids]",
        "h x",
        "h[1:999999999999]",
        "h[01:100]",
        "[a:children]\nb\n[b:children]\na",
    ] {
        assert!(load(&[("hosts.ini", text)]).is_err(), "{text}");
    }
    let error = load(&[("cloud.yml", "plugin: some.cloud.hosts")]).err().unwrap();
    assert!(error.to_string().contains("'some.cloud.hosts' was not found"), "{error}");
}

#[test]
fn addresses_and_ranges() {
    assert_eq!(
        ["a:22", "[::1]:22", "::1", "a b"].map(parse_address),
        [Some(("a", Some(22))), Some(("::1", Some(22))), Some(("::1", None)), None]
    );
    assert_eq!(
        address::expand("[a:c:2]-[9:10]:22").unwrap(),
        (["a-9", "a-10", "c-9", "c-10"].map(String::from).into(), Some(22))
    );
}

#[test]
fn reloading_keeps_ids_and_what_plays_added() {
    let (mut inventory, folder) = load(&[("hosts", "gone\nkept\n")]).unwrap();
    let (kept, added) = (inventory.host_id("kept"), inventory.add_host("added").unwrap());
    let group = inventory.add_group("new").unwrap();
    inventory.add_member(group, added);
    inventory.set_host_var(added, "x", 1);
    write(&folder, "hosts", "fresh\nkept\n");
    with_context(|context| inventory.reload(context)).unwrap();
    assert_eq!(
        inventory.groups().to_string(),
        "{'all': ['fresh', 'kept', 'added'], 'ungrouped': ['fresh', 'kept'], 'new': ['added']}"
    );
    assert_eq!(
        (inventory.host_id("kept"), inventory.host_id("gone"), var(&inventory, "added", "x")),
        (kept, None, "1".into())
    );
}

#[test]
fn vars_folders_merge_files_in_order() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("web/b.yml", "x: 2"),
        ("web/a", "x: 1\ny: 1"),
        ("web/c.yml~", "x: 3"),
        ("web.yml", "z: 1"),
        ("bad.yml", "[1]"),
    ] {
        write(&folder, &format!("group_vars/{name}"), text);
    }
    let folders = VarsFolders::new(folder.path(), Arc::new(Loader::default()), &Config::default());
    assert_eq!(format!("{:?}", folders.group("web").unwrap().unwrap()), "{'x': 2, 'y': 1}");
    assert!(folders.host("web").unwrap().is_none() && folders.host("../group_vars/web").unwrap().is_none());
    assert!(folders.group("bad").is_err());
}

#[test]
fn patterns_agree_with_set_algebra() {
    let mut rng = fastrand::Rng::with_seed(7);
    for _ in 0..200 {
        let mut inventory = Inventory::new(&Config::default());
        let hosts: Vec<_> = (0..12).map(|index| inventory.add_host(&format!("h{index}")).unwrap()).collect();
        let (mut ids, mut sets) = (Vec::new(), Vec::<BTreeSet<_>>::new());
        for index in 0..5 {
            let id = inventory.add_group(&format!("g{index}")).unwrap();
            let mut set: BTreeSet<_> = hosts.iter().copied().filter(|_| rng.u8(..4) == 0).collect();
            set.iter().for_each(|host| assert!(inventory.add_member(id, *host)));
            for child in (0..index).filter(|_| rng.u8(..4) == 0) {
                inventory.add_child(id, ids[child]).unwrap();
                set.extend(&sets[child]);
            }
            ids.push(id);
            sets.push(set);
        }
        inventory.reconcile();
        let terms: Vec<_> = (0..rng.u8(1..5)).map(|_| (["", "&", "!"][rng.usize(..3)], rng.usize(..5))).collect();
        let with = |sign: &'static str| terms.iter().filter(move |term| term.0 == sign).map(|term| &sets[term.1]);
        let expected = hosts.iter().copied().filter(|host| {
            (with("").count() == 0 || with("").any(|set| set.contains(host)))
                && with("&").all(|set| set.contains(host))
                && !with("!").any(|set| set.contains(host))
        });
        let pattern: Vec<_> = terms.iter().map(|(sign, index)| format!("{sign}g{index}")).collect();
        let mut selected = inventory.select(&pattern.join([":", ",", " , "][rng.usize(..3)])).unwrap();
        selected.sort();
        assert_eq!(selected, expected.collect::<Vec<_>>(), "{pattern:?}");
    }
}
