//! An HTTP client that authenticates, redirects and uses proxies as Ansible's modules do.

mod auth;
mod client;
mod connect;
mod cookies;
mod proxy;
mod response;
mod tls;
mod url;

pub use client::{Body, Client, Redirects, Request};
pub use connect::{enable_tls, require_tls};
use ferrible_sdk::prelude::*;
pub use response::Response;
pub use url::{Url, decode};

/// The options that `uri` and `get_url` share.
#[derive(Args, Default)]
pub struct HttpArgs {
    /// Send the user name and password with the first request, without waiting to be asked for them.
    #[arg(default = false)]
    pub force_basic_auth: bool,
    /// Without a user name, look for one in `~/.netrc`, or in the file that `$NETRC` names.
    #[arg(default = true)]
    pub use_netrc: bool,
    /// Not supported: `true` is refused.
    #[arg(default = false)]
    pub use_gssapi: bool,
    /// The `User-Agent` header.
    #[arg(default = "ansible-httpget")]
    pub http_agent: String,
    /// Follow `http_proxy`, `https_proxy` and `no_proxy` in the task's environment.
    #[arg(default = true)]
    pub use_proxy: bool,
    /// Check the server's certificate. Without that, anyone on the way can read and change the exchange.
    #[arg(default = true)]
    pub validate_certs: bool,
    /// A PEM file with the certificate chain to present to the server, and perhaps its key.
    pub client_cert: Option<PathBuf>,
    /// A PEM file with the key of `client_cert`.
    pub client_key: Option<PathBuf>,
    /// The TLS 1.2 ciphers to offer, by OpenSSL's names. Only ECDHE with AES-GCM or ChaCha20 is available.
    pub ciphers: Option<Vec<String>>,
    /// Unpack a response whose `Content-Encoding` is gzip.
    #[arg(default = true)]
    pub decompress: bool,
    /// Headers to leave out after a redirect. `Authorization` and `Cookie` never follow one to another server.
    #[arg(default = [])]
    pub unredirected_headers: Vec<String>,
}

/// GETs a URL for a module that has no HTTP options of its own but `validate_certs`.
fn get<T>(url: &str, validate_certs: bool, consume: impl FnOnce(Response) -> Result<T>) -> Result<T> {
    let options = HttpArgs {
        use_netrc: true,
        use_proxy: true,
        decompress: true,
        validate_certs,
        http_agent: "ansible-httpget".into(),
        ..HttpArgs::default()
    };
    let url = Url::parse(url)?;
    let response = Client::new(&options, 30).send(Request::get(url.clone()))?;
    if !response.is_success() {
        bail!("Failed to download {url}: {}", response.message);
    }
    consume(response)
}

pub fn download(url: &str, validate_certs: bool, file: &Path) -> Result<()> {
    get(url, validate_certs, |mut response| response.save(file, &mut []))
}

pub fn fetch(url: &str, validate_certs: bool) -> Result<Vec<u8>> {
    get(url, validate_certs, |mut response| response.bytes())
}
