use std::collections::HashSet;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use ferrible_value::Result;

use crate::settings::*;
use crate::{Config, Provenance, file, settings};

fn load(folder: &Path, text: &str, environment: &[(&str, &str)]) -> Result<Config> {
    std::fs::write(folder.join("ansible.cfg"), text).unwrap();
    let environment = environment.iter().map(|(name, value)| (name.to_string(), value.to_string()));
    Config::from_parts(Some(&folder.join("ansible.cfg")), environment)
}

#[test]
fn names_are_unique_and_defaults_fit() {
    let mut names = HashSet::new();
    for info in settings::all() {
        assert!(names.insert(info.name), "{} is declared twice", info.name);
        let default = Config::default().default_of(info);
        assert_eq!(default.is_none(), info.default.is_none(), "{}", info.name);
        assert!(info.ini.iter().all(|key| key.contains('.')), "{}", info.name);
    }
}

#[test]
fn variables_beat_the_environment_which_beats_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let text = "[defaults]\nforks = 7\ntimeout = 3\ninterpreter_python = file\nhome = here\n";
    let config = load(folder.path(), text, &[("ANSIBLE_FORKS", "9")]).unwrap();
    assert_eq!((config.get(&DEFAULT_FORKS), config.get(&DEFAULT_TIMEOUT), config.get(&DIFF_CONTEXT)), (9, 3, 3));
    assert_eq!(config.describe(&DEFAULT_FORKS.info).1, Provenance::Environment("ANSIBLE_FORKS".into()));
    assert_eq!(config.for_host(&INTERPRETER_PYTHON, &|_| Ok(Some("variable".into()))).unwrap(), "variable");
    assert_eq!(config.for_host(&INTERPRETER_PYTHON, &|_| Ok(None)).unwrap(), "file");
    assert_eq!(config.get(&DEFAULT_ROLES_PATH)[0], folder.path().join("here/roles"));
}

#[test]
fn reads_the_file_as_configparser_does() {
    let folder = tempfile::tempdir().unwrap();
    let text =
        "\u{feff}# note\r\n[defaults]\r\nRemote_User: 'a#b;c' ; note\r\n\r\ninventory = a,\r\n  /b\r\nnocolor=YES\r\n";
    let config = load(folder.path(), text, &[]).unwrap();
    assert_eq!(config.get(&DEFAULT_REMOTE_USER).unwrap(), "a#b;c");
    assert_eq!(config.get(&DEFAULT_HOST_LIST), [folder.path().join("a"), "/b".into()]);
    assert!(config.get(&ANSIBLE_NOCOLOR));
}

#[test]
fn bad_values_are_refused_at_load() {
    let folder = tempfile::tempdir().unwrap();
    for (text, cause) in [
        ("[defaults]\nforks = many", "'DEFAULT_FORKS'"),
        ("[defaults]\ngathering = always", "implicit, explicit, smart"),
        ("forks = 1", "no section headers"),
        ("[defaults]\nforks = 1\nforks = 2", "'forks' already exists"),
    ] {
        let error = load(folder.path(), text, &[]).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_folder_that_anyone_can_write_is_used_only_when_named() {
    let folder = tempfile::tempdir().unwrap();
    let local = folder.path().join("ansible.cfg");
    std::fs::write(&local, "").unwrap();
    assert_eq!(file::find(None, folder.path()), (Some(local.clone()), None));

    std::fs::set_permissions(folder.path(), PermissionsExt::from_mode(0o777)).unwrap();
    let (found, warning) = file::find(None, folder.path());
    assert!(found != Some(local.clone()) && warning.is_some());
    assert_eq!(file::find(folder.path().to_str(), folder.path()), (Some(local), None));
}
