//! Connects, checks the host's key, and authenticates.

use std::io;
use std::net::{TcpStream, ToSocketAddrs};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use ferrible_pycompat::path::expand_user;
use ssh2::{KeyboardInteractivePrompt, MethodType, Prompt, Session};

use super::known_hosts::{KnownKeys, Verdict};
use crate::ssh::Ssh;
use crate::target::LOCAL_USER;

const KNOWN_HOSTS: [&str; 2] = ["~/.ssh/known_hosts", "/etc/ssh/ssh_known_hosts"];
const DEFAULT_KEYS: [&str; 3] = ["~/.ssh/id_ed25519", "~/.ssh/id_ecdsa", "~/.ssh/id_rsa"];

/// libssh2 would also agree to SHA-1, small groups and CBC, none of which OpenSSH offers.
const WEAK: [&str; 10] = ["sha1", "md5", "ripemd", "cbc", "arcfour", "ssh-rsa", "ssh-dss", "-cert-", "none", "-96"];

pub fn dial(ssh: &Ssh) -> io::Result<TcpStream> {
    let mut outcome = Err(io::Error::other("Could not resolve hostname"));
    for address in (ssh.address.as_str(), ssh.port.unwrap_or(22)).to_socket_addrs()? {
        outcome = outcome.or_else(|_| TcpStream::connect_timeout(&address, Duration::from_secs(ssh.timeout.0.max(1))));
    }
    outcome.and_then(|tcp| tcp.set_nodelay(true).map(|()| tcp))
}

pub fn log_in(ssh: &Ssh, tcp: &Arc<TcpStream>) -> io::Result<Session> {
    let read = |file: &&str| std::fs::read(&*expand_user(file)).unwrap_or_default();
    let files: Vec<_> = KNOWN_HOSTS.iter().map(read).collect();
    let known = KnownKeys::find(&String::from_utf8_lossy(&files.join(&b'\n')), &ssh.address, ssh.port.unwrap_or(22));

    let mut session = Session::new()?;
    session.set_tcp_stream(Arc::clone(tcp));
    session.set_timeout(u32::try_from(ssh.timeout.0.saturating_add(30).saturating_mul(1000)).unwrap_or(u32::MAX));
    use MethodType::{CryptCs, CryptSc, HostKey, Kex, MacCs, MacSc};
    for method in [Kex, HostKey, CryptCs, CryptSc, MacCs, MacSc] {
        let mut strong = session.supported_algs(method)?;
        strong.retain(|name| !WEAK.iter().any(|weak| name.contains(weak)));
        // A host has several keys, and has to show one of a kind that is on record. OpenSSL's AES-GCM is the fastest.
        strong.sort_by_key(|name| !known.has_kind(name) && !name.contains("gcm"));
        session.method_pref(method, &strong.join(","))?;
    }
    session.handshake().map_err(|error| match session.banner_bytes() {
        // In OpenSSH's words, by which a server that is turning logins away is recognised.
        None if !error.message().contains("Timed out") => {
            io::Error::other(format!("kex_exchange_identification: {error}"))
        }
        _ => error.into(),
    })?;
    let complaint = match known.judge(session.host_key().map_or(&[][..], |(key, _)| key)) {
        Verdict::Known => None,
        Verdict::Revoked => Some("its key is revoked"),
        Verdict::Unknown => ssh.check_host_key.then_some("it is not in known_hosts"),
        // Even unchecked, a password is not given to a host whose key has changed.
        Verdict::Changed => {
            (ssh.check_host_key || ssh.password.is_some()).then_some("its key is not the one in known_hosts")
        }
    };
    if let Some(complaint) = complaint {
        return Err(io::Error::other(format!("Host key verification failed: {complaint}.")));
    }
    authenticate(ssh, &session)?;
    Ok(session)
}

fn authenticate(ssh: &Ssh, session: &Session) -> io::Result<()> {
    let user = ssh.user.as_deref().or(LOCAL_USER.as_deref()).unwrap_or("root");
    let passphrase = ssh.passphrase.as_ref().map(|passphrase| passphrase.0.as_str());
    let with_file = |file: &str| {
        let file = PathBuf::from(&*expand_user(file));
        file.is_file() && session.userauth_pubkey_file(user, None, &file, passphrase).is_ok()
    };
    let with_agent = || -> Result<bool, ssh2::Error> {
        let mut agent = session.agent()?;
        agent.connect()?;
        agent.list_identities()?;
        Ok(agent.identities()?.iter().any(|identity| agent.userauth(user, identity).is_ok()))
    };
    let with_password = |password: &str| match session.auth_methods(user) {
        Ok(methods) if methods.contains("password") => session.userauth_password(user, password).is_ok(),
        _ => session.userauth_keyboard_interactive(user, &mut Answer(Some(password))).is_ok(),
    };
    let accepted = ssh.key.iter().any(|key| session.userauth_pubkey_memory(user, None, &key.0, passphrase).is_ok())
        || ssh.key_file.as_deref().is_some_and(with_file)
        || with_agent().unwrap_or(false)
        || ssh.key_file.is_none() && DEFAULT_KEYS.into_iter().any(with_file)
        || ssh.password.iter().any(|password| with_password(&password.0));
    if accepted { Ok(()) } else { Err(io::Error::other(format!("Permission denied for {user}."))) }
}

/// Gives the password to the first question that hides its answer.
struct Answer<'a>(Option<&'a str>);

impl KeyboardInteractivePrompt for Answer<'_> {
    fn prompt(&mut self, _: &str, _: &str, prompts: &[Prompt]) -> Vec<String> {
        prompts.iter().map(|prompt| self.0.take_if(|_| !prompt.echo).unwrap_or_default().to_owned()).collect()
    }
}
