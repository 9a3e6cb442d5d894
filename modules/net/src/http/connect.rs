//! Gives ureq its connections: TCP or a Unix socket, through a proxy or not, and TLS where the binary has it.

use std::fmt;
use std::io::{ErrorKind, Read, Write};
use std::os::unix::net::UnixStream;
use std::sync::OnceLock;
use std::time::Duration;

use ferrible_sdk::prelude::*;
use ureq::config::Config;
use ureq::http::Uri;
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{
    Buffers, ConnectProxyConnector, ConnectionDetails, Connector, LazyBuffers, NextTimeout, TcpConnector, Transport,
};
use ureq::{Agent, Proxy};

use super::{Client, tls};

const BUFFER_SIZE: usize = 128 << 10;

/// Wraps a connection in TLS.
pub(super) type Securer = Box<
    dyn Fn(&ConnectionDetails, Box<dyn Transport>) -> std::result::Result<Box<dyn Transport>, ureq::Error>
        + Send
        + Sync,
>;
type MakeSecurer = fn(&Client) -> Result<Securer>;

static TLS: OnceLock<MakeSecurer> = OnceLock::new();

pub fn enable_tls() {
    TLS.get_or_init(|| tls::securer);
}

/// In the binary without TLS, gives the error that has the call run again in the one with it.
pub fn require_tls() -> Result<()> {
    tls_support().map(drop)
}

fn tls_support() -> Result<MakeSecurer> {
    Ok(*TLS.get().ok_or_else(|| ferrible_sdk::link::current().hand_over())?)
}

pub(super) fn agent(client: &Client, secure: bool, proxy: Option<Proxy>) -> Result<Agent> {
    let secure = secure || proxy.as_ref().is_some_and(|proxy| proxy.uri().scheme_str() == Some("https"));
    let securer = if secure { Some(tls_support()?(client)?) } else { None };
    let timeout = (client.timeout > 0).then(|| Duration::from_secs(client.timeout.into()));
    let config = Agent::config_builder()
        .http_status_as_error(false)
        .max_redirects(0)
        .allow_non_standard_methods(true)
        .accept("")
        .proxy(proxy)
        .timeout_connect(timeout)
        .timeout_per_read(timeout)
        .timeout_per_write(timeout)
        .build();
    let unix_socket = client.unix_socket.map(PathBuf::from);
    let resolver = Names { needed: unix_socket.is_none() };
    Ok(Agent::with_parts(config, Dialer { unix_socket, timeout, securer }, resolver))
}

struct Dialer {
    unix_socket: Option<PathBuf>,
    timeout: Option<Duration>,
    securer: Option<Securer>,
}

impl fmt::Debug for Dialer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Dialer")
    }
}

impl Connector for Dialer {
    type Out = Box<dyn Transport>;

    fn connect(
        &self,
        details: &ConnectionDetails,
        _: Option<()>,
    ) -> std::result::Result<Option<Self::Out>, ureq::Error> {
        let plain = match &self.unix_socket {
            Some(path) => {
                let socket = UnixStream::connect(path)?;
                socket.set_read_timeout(self.timeout)?;
                socket.set_write_timeout(self.timeout)?;
                Some(Stream::boxed(socket, false, |_, _| {}))
            }
            None => {
                let connector = ().chain(ConnectProxyConnector::default()).chain(TcpConnector::default());
                connector.connect(details, None)?.map(Transport::boxed)
            }
        };
        match (plain, &self.securer) {
            (Some(plain), Some(secure)) if details.needs_tls() && !plain.is_tls() => secure(details, plain).map(Some),
            (plain, _) => Ok(plain),
        }
    }
}

/// Behind a Unix socket, a URL's host need not exist.
#[derive(Debug)]
struct Names {
    needed: bool,
}

impl Resolver for Names {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> std::result::Result<ResolvedSocketAddrs, ureq::Error> {
        if self.needed { DefaultResolver::default().resolve(uri, config, timeout) } else { Ok(self.empty()) }
    }
}

/// Any byte stream, as a connection that serves one request.
pub(super) struct Stream<S> {
    stream: S,
    buffers: LazyBuffers,
    is_tls: bool,
    set_timeout: fn(&mut S, NextTimeout),
}

impl<S: Read + Write + Send + Sync + 'static> Stream<S> {
    pub(super) fn boxed(stream: S, is_tls: bool, set_timeout: fn(&mut S, NextTimeout)) -> Box<dyn Transport> {
        Box::new(Self { stream, buffers: LazyBuffers::new(BUFFER_SIZE, BUFFER_SIZE), is_tls, set_timeout })
    }
}

impl<S> fmt::Debug for Stream<S> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Stream")
    }
}

impl<S: Read + Write + Send + Sync + 'static> Transport for Stream<S> {
    fn buffers(&mut self) -> &mut dyn Buffers {
        &mut self.buffers
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> std::result::Result<(), ureq::Error> {
        (self.set_timeout)(&mut self.stream, timeout);
        self.stream.write_all(&self.buffers.output()[..amount])?;
        Ok(self.stream.flush()?)
    }

    fn await_input(&mut self, timeout: NextTimeout) -> std::result::Result<bool, ureq::Error> {
        (self.set_timeout)(&mut self.stream, timeout);
        let count = match self.stream.read(self.buffers.input_append_buf()) {
            // Many servers hang up without TLS's goodbye. HTTP's own framing still tells when a body is cut short.
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => 0,
            other => other?,
        };
        self.buffers.input_appended(count);
        Ok(count > 0)
    }

    fn is_open(&mut self) -> bool {
        false
    }

    fn is_tls(&self) -> bool {
        self.is_tls
    }
}
