use std::os::unix::fs::PermissionsExt;
use std::sync::Arc;

use super::*;
use crate::{Loader, Result, Value};

/// Written by ansible-vault with the password `pw`, the id `prod` and the salt `salt`.
const RECORDED: &str = include_str!("recorded.txt");
const PLAIN: &[u8] = b"a: secret\n";

fn keyring(id: &str, password: &str) -> Keyring {
    Keyring::new(vec![Secret::new(id, password.as_bytes())])
}

fn no_prompt(_: &str) -> Result<String> {
    Err(Error::new("no terminal"))
}

#[test]
fn agrees_with_ansible_vault() {
    assert_eq!(encrypt(PLAIN, &Secret::new("prod", b"pw"), Some(b"salt")).unwrap(), RECORDED);
    let keyring = keyring("other", "pw");
    assert_eq!(keyring.decrypt(RECORDED.as_bytes()).unwrap(), PLAIN);
    assert_eq!(keyring.decrypt(format!("\u{feff}{}\r\n", RECORDED.replace('\n', "\r\n")).as_bytes()).unwrap(), PLAIN);
}

#[test]
fn refuses_a_wrong_password_or_id_and_altered_data() {
    assert!(keyring("prod", "wrong").decrypt(RECORDED.as_bytes()).is_err());
    assert!(Keyring { ids_must_match: true, ..keyring("other", "pw") }.decrypt(RECORDED.as_bytes()).is_err());
    let keyring = keyring("prod", "pw");
    assert!(keyring.decrypt(format!("{}3030\n", &RECORDED[..RECORDED.len() - 5]).as_bytes()).is_err());
    assert!((0..RECORDED.len() - 1).step_by(7).all(|length| keyring.decrypt(&RECORDED.as_bytes()[..length]).is_err()));
    assert!(encrypt(PLAIN, &Secret::new("é", b"pw"), None).is_err());
}

#[test]
fn passwords_come_from_files_and_prompts() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("password");
    std::fs::write(&file, "\u{feff}pw\r\n\r\n").unwrap();
    std::fs::set_permissions(&file, PermissionsExt::from_mode(0o600)).unwrap();
    let missing = Sources { ids: vec!["a@/no/such/file".into()], ..Sources::default() };
    assert!(missing.unlock(&no_prompt).is_err());
    let keyring = Sources { password_files: vec![file], ..missing }.unlock(&no_prompt).unwrap();
    assert_eq!(keyring.decrypt(RECORDED.as_bytes()).unwrap(), PLAIN);

    let asked = Sources { ids: vec!["prod@prompt".into()], confirm: true, ..Sources::default() };
    assert_eq!(asked.unlock(&|_| Ok("pw".into())).unwrap().secrets()[0].id(), "prod");
    assert_eq!(asked.unlock(&|question| Ok(question.into())).err().unwrap().to_string(), "Passwords do not match");
}

#[test]
fn the_loader_decrypts_files_at_once_and_values_on_use() {
    let folder = tempfile::tempdir().unwrap();
    let (whole, inline) = (folder.path().join("whole.yml"), folder.path().join("inline.yml"));
    std::fs::write(&whole, RECORDED).unwrap();
    std::fs::write(&inline, format!("a: !vault |\n  {}", RECORDED.replace('\n', "\n  "))).unwrap();
    let decrypt = |loader: &Loader| match loader.load(&inline).unwrap().get("a") {
        Some(Value::Vault(vaulted)) => vaulted.decrypt(),
        other => panic!("{other:?}"),
    };
    assert!(Loader::default().load(&whole).is_err());
    assert!(decrypt(&Loader::default()).is_err());

    let loader = Loader::new(Arc::new(keyring("prod", "pw")));
    assert_eq!(decrypt(&loader).unwrap().as_bytes(), PLAIN);
    let source = loader.load(&whole).unwrap().origin().unwrap().source;
    assert!(source.text().is_none(), "errors must not quote decrypted text");
}
