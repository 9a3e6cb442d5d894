use std::fmt::Display;
use std::fs::File;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use ferrible_value::{Error, ErrorKind, Result, Value, json, notice};
use ureq::config::RedirectAuthHeaders;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Body};

use crate::archive::MAX_BYTES;
use crate::files::At;

/// Statuses that mean "later", and the pauses in seconds before trying again.
const BUSY: [u16; 5] = [429, 502, 503, 504, 520];
const PAUSES: [u64; 4] = [1, 3, 9, 27];
/// A body may take this many times the timeout, since an archive can be large and a link slow.
const BODY_TIMEOUTS: u32 = 30;

#[derive(Clone)]
pub struct Client {
    timeout: Duration,
    verifies: bool,
    agent: OnceLock<Agent>,
}

impl Client {
    pub(crate) fn new(timeout: Duration, verifies: bool) -> Client {
        Client { timeout, verifies, agent: OnceLock::new() }
    }

    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, and builds in a fraction of the time")]
    fn agent(&self) -> &Agent {
        self.agent.get_or_init(|| {
            let roots = rustls_native_certs::load_native_certs().certs;
            let roots: Vec<_> = roots.iter().map(|root| Certificate::from_der(root).to_owned()).collect();
            let tls = TlsConfig::builder()
                .root_certs(RootCerts::new_with_certs(&roots))
                .disable_verification(!self.verifies)
                .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
            Agent::config_builder()
                .tls_config(tls.build())
                .user_agent(concat!("ferrible/", env!("CARGO_PKG_VERSION")))
                .redirect_auth_headers(RedirectAuthHeaders::SameHost)
                .timeout_connect(Some(self.timeout))
                .timeout_recv_response(Some(self.timeout))
                .timeout_recv_body(Some(self.timeout * BODY_TIMEOUTS))
                .build()
                .into()
        })
    }

    fn get(&self, url: &str, authorization: Option<&str>) -> Result<Body> {
        notice::verbose(4, format_args!("Calling Galaxy at {}", without_credentials(url)));
        let mut pauses = PAUSES.into_iter();
        loop {
            let request =
                authorization.iter().fold(self.agent().get(url), |request, it| request.header("Authorization", *it));
            match (request.call(), pauses.next()) {
                (Ok(response), _) => return Ok(response.into_body()),
                (Err(ureq::Error::StatusCode(status)), Some(pause)) if BUSY.contains(&status) => {
                    std::thread::sleep(Duration::from_secs(pause));
                }
                (Err(error @ ureq::Error::StatusCode(404)), _) => {
                    return Err(failure(url, error).with_kind(ErrorKind::NotFound));
                }
                (Err(error), _) => return Err(failure(url, error)),
            }
        }
    }

    /// Status 404 is an error of kind `NotFound`.
    pub(crate) fn json(&self, url: &str, authorization: Option<&str>) -> Result<Value> {
        read_json(url, self.get(url, authorization)?)
    }

    pub(crate) fn post_form(&self, url: &str, form: &[(&str, &str)]) -> Result<Value> {
        let response = self.agent().post(url).send_form(form.iter().copied()).map_err(|error| failure(url, error))?;
        read_json(url, response.into_body())
    }

    pub(crate) fn download(&self, url: &str, authorization: Option<&str>, path: &Path) -> Result<()> {
        let mut body = self.get(url, authorization)?.into_with_config().limit(MAX_BYTES).reader();
        std::io::copy(&mut body, &mut File::create(path).at_path(path)?).map(drop).map_err(|error| failure(url, error))
    }
}

fn read_json(url: &str, mut body: Body) -> Result<Value> {
    let text = body.read_to_string().map_err(|error| failure(url, error))?;
    json::parse(&text).map_err(|error| failure(url, format_args!("the answer is not JSON: {error}")))
}

fn failure(url: &str, problem: impl Display) -> Error {
    Error::new(format_args!("Error when fetching {}: {problem}", without_credentials(url)))
}

pub(crate) fn is_url(text: &str) -> bool {
    text.starts_with("http://") || text.starts_with("https://")
}

/// The scheme, host and port.
pub(crate) fn origin(url: &str) -> &str {
    let host = url.find("://").map_or(0, |index| index + 3);
    &url[..url[host..].find(['/', '?', '#']).map_or(url.len(), |length| host + length)]
}

pub(crate) fn without_credentials(url: &str) -> String {
    match (url.split_once("://"), origin(url).rfind('@')) {
        (Some((scheme, _)), Some(end)) => format!("{scheme}://{}", &url[end + 1..]),
        _ => url.into(),
    }
}

/// Where a link in the answer from `base` leads.
pub(crate) fn follow(base: &str, link: &str) -> String {
    let path = base.split('?').next().unwrap_or(base);
    match link.as_bytes() {
        _ if is_url(link) => link.into(),
        [b'/', ..] => format!("{}{link}", origin(base)),
        [b'?', ..] => format!("{path}{link}"),
        _ => format!("{}/{link}", path.rsplit_once('/').map_or(path, |(folder, _)| folder)),
    }
}
