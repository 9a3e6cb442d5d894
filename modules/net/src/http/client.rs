//! Sends a request, answering challenges and following redirects.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::time::SystemTime;

use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::{repr, text};
use flate2::read::MultiGzDecoder;
use ureq::SendBody;
use ureq::http::header::{self, HeaderMap, HeaderName, HeaderValue};
use ureq::http::{self, Method, StatusCode};

use super::auth::Login;
use super::cookies::Jar;
use super::{HttpArgs, Response, Url, connect, decode, proxy};

const MOST_REDIRECTS: usize = 10;

#[derive(Choices, Clone, Copy, PartialEq)]
pub enum Redirects {
    All,
    No,
    None,
    Safe,
    Urllib2,
    Yes,
}

impl Redirects {
    fn follows(self, method: &Method, status: i32) -> bool {
        let safe = matches!(*method, Method::GET | Method::HEAD);
        matches!(status, 301..=303 | 307 | 308)
            && match self {
                Self::All | Self::Yes => true,
                Self::No | Self::None => false,
                Self::Safe => safe,
                Self::Urllib2 => safe || (method == Method::POST && status <= 303),
            }
    }
}

pub enum Body {
    Bytes(Vec<u8>),
    File(PathBuf),
}

pub struct Request {
    pub method: Method,
    pub url: Url,
    pub headers: HeaderMap,
    pub body: Option<Body>,
}

impl Request {
    pub fn get(url: Url) -> Self {
        Self { method: Method::GET, url, headers: HeaderMap::new(), body: None }
    }

    /// Adds the `headers` option.
    pub fn set_headers(&mut self, headers: &Map) -> Result<()> {
        headers.iter().try_for_each(|(name, value)| self.set(name, &repr::display(value)))
    }

    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let (Ok(key), Ok(value)) = (HeaderName::try_from(name), HeaderValue::from_bytes(&text::to_bytes(value))) else {
            bail!("the header {} has a character that HTTP does not allow in its name or value", repr::string(name));
        };
        self.headers.insert(key, value);
        Ok(())
    }

    pub fn set_default(&mut self, name: &str, value: &str) -> Result<()> {
        if self.headers.contains_key(name) { Ok(()) } else { self.set(name, value) }
    }

    /// With `force`, asks past any cache; else only for something newer than the file at `dest`, if there is one.
    pub fn set_freshness(&mut self, force: bool, dest: Option<&Path>) -> Result<()> {
        let modified = dest.filter(|dest| dest.is_file()).and_then(|dest| dest.metadata().ok()?.modified().ok());
        match modified.filter(|&time| (SystemTime::UNIX_EPOCH..=SystemTime::now()).contains(&time)) {
            _ if force => self.set_default("cache-control", "no-cache"),
            Some(time) => self.set_default("if-modified-since", &httpdate::fmt_http_date(time)),
            None => Ok(()),
        }
    }

    fn redirect(&mut self, url: Url, status: i32, unredirected: &[String]) {
        let mut dropped: Vec<&str> = unredirected.iter().map(String::as_str).collect();
        if !self.url.shares_secrets_with(&url) {
            dropped.extend(["authorization", "cookie"]);
        }
        if self.url.host() != url.host() {
            dropped.push("host");
        }
        if status < 307 {
            self.body = None;
            dropped.extend(["content-length", "content-type", "transfer-encoding"]);
            if self.method == Method::POST || (status != 301 && self.method != Method::HEAD) {
                self.method = Method::GET;
            }
        }
        for name in dropped {
            self.headers.remove(name);
        }
        self.url = url;
    }
}

pub struct Client<'a> {
    pub options: &'a HttpArgs,
    /// Seconds that any one step may take; 0 is no limit.
    pub timeout: u32,
    pub redirects: Redirects,
    pub user: Option<&'a str>,
    pub password: Option<&'a str>,
    pub ca_path: Option<&'a Path>,
    pub unix_socket: Option<&'a Path>,
}

impl<'a> Client<'a> {
    pub fn new(options: &'a HttpArgs, timeout: u32) -> Self {
        let redirects = Redirects::Urllib2;
        Self { options, timeout, redirects, user: None, password: None, ca_path: None, unix_socket: None }
    }

    /// A server that can't be reached is a response of status -1, not an error.
    pub fn send(&self, mut request: Request) -> Result<Response> {
        if self.options.use_gssapi {
            bail!("use_gssapi is not supported");
        }
        match request.url.scheme.as_str() {
            "http" | "https" => {}
            "file" => return Ok(local_file(request.url)),
            other => bail!("{other}:// URLs are not supported: use http, https or file"),
        }
        // A redirect may lead to TLS, and a request that changes something must not be sent twice.
        if !request.method.is_safe() && self.redirects.follows(&request.method, 302) {
            connect::require_tls()?;
        }
        let login = self.log_in(&mut request)?;
        request.set_default("user-agent", &self.options.http_agent)?;
        request.set_default("accept-encoding", "identity")?;
        request.set_default("connection", "close")?;

        let (origin, mut jar) = (request.url.clone(), Jar::default());
        let mut redirects = 0;
        loop {
            let mut response = self.exchange(&request, None, &mut jar)?;
            if let Some(login) =
                login.as_ref().filter(|_| response.status == 401 && origin.shares_secrets_with(&request.url))
                && let Some(answer) =
                    login.answer(&response.all("www-authenticate"), request.method.as_str(), request.url.target())
            {
                response = self.exchange(&request, Some(&answer), &mut jar)?;
            }
            let location =
                response.header("location").filter(|_| self.redirects.follows(&request.method, response.status));
            match location.map(|location| request.url.join(location)).transpose()? {
                Some(url) if !matches!(url.scheme.as_str(), "http" | "https") => {
                    response.message += &format!(" - Redirection to url '{url}' is not allowed");
                }
                Some(_) if redirects == MOST_REDIRECTS => response.message += " - too many redirects",
                Some(url) => {
                    request.redirect(url, response.status, &self.options.unredirected_headers);
                    redirects += 1;
                    continue;
                }
                None => {}
            }
            let has_body = request.method != Method::HEAD && !matches!(response.status, 204 | 304);
            let gzipped = response.header("content-encoding").is_some_and(|name| name.eq_ignore_ascii_case("gzip"));
            if self.options.decompress && gzipped && has_body {
                response.body = Box::new(MultiGzDecoder::new(response.body));
            }
            response.cookies = jar;
            return Ok(response);
        }
    }

    /// Adds the credentials that go with the first request, and returns those that wait for a challenge.
    fn log_in(&self, request: &mut Request) -> Result<Option<Login>> {
        let given = self.user.filter(|user| !user.is_empty());
        let given = given.map(|user| (user.to_owned(), self.password.unwrap_or_default().to_owned()));
        let login = match given.or_else(|| request.url.credentials.clone()) {
            Some((user, password)) if !self.options.force_basic_auth => return Ok(Some(Login { user, password })),
            Some((user, password)) => Some(Login { user, password }),
            None => self.options.use_netrc.then(|| Login::from_netrc(request.url.host())).flatten(),
        };
        if let Some(login) = login {
            request.set("authorization", &login.basic())?;
        }
        Ok(None)
    }

    fn exchange(&self, request: &Request, authorization: Option<&str>, jar: &mut Jar) -> Result<Response> {
        let url = request.url.clone();
        let proxy = if self.options.use_proxy && self.unix_socket.is_none() { proxy::for_url(&url)? } else { None };
        let agent = connect::agent(self, url.is_secure(), proxy)?;

        let (length, body) = match &request.body {
            Some(Body::Bytes(bytes)) => {
                (Some(bytes.len() as u64), SendBody::from_owned_reader(io::Cursor::new(bytes.clone())))
            }
            Some(Body::File(path)) => {
                let file =
                    File::open(path).with_context(|| format!("Unable to open source file {}", path.display()))?;
                (Some(file.metadata()?.len()), SendBody::from_owned_reader(file))
            }
            None if matches!(request.method, Method::POST | Method::PUT | Method::PATCH) => {
                (Some(0), SendBody::from_owned_reader(io::empty()))
            }
            None => (None, SendBody::none()),
        };
        let mut outgoing = http::Request::new(body);
        *outgoing.method_mut() = request.method.clone();
        *outgoing.uri_mut() = url.to_string().parse().with_context(|| format!("the URL {url} is not valid"))?;
        let headers = outgoing.headers_mut();
        headers.clone_from(&request.headers);
        if let Some(length) = length.filter(|_| !headers.contains_key(header::TRANSFER_ENCODING)) {
            headers.insert(header::CONTENT_LENGTH, length.into());
        }
        if let Some(authorization) = authorization {
            headers.insert(header::AUTHORIZATION, HeaderValue::from_bytes(authorization.as_bytes())?);
        }
        let cookies = jar.header_for(&url);
        if !cookies.is_empty() && !headers.contains_key(header::COOKIE) {
            headers.insert(header::COOKIE, HeaderValue::from_bytes(&text::to_bytes(&cookies))?);
        }

        let (head, body) = match agent.run(outgoing) {
            Ok(incoming) => incoming.into_parts(),
            Err(error) => return Ok(Response::missing(url, &describe(&error))),
        };
        let response = Response::new(url, head.status, &head.headers, Box::new(body.into_reader()));
        response.all("set-cookie").into_iter().for_each(|cookie| jar.store(&response.url, cookie));
        Ok(response)
    }
}

fn local_file(url: Url) -> Response {
    let opened = File::open(text::to_os(&decode(url.path()))).and_then(|file| Ok((file.metadata()?.len(), file)));
    match opened {
        Ok((length, file)) => Response::new(
            url,
            StatusCode::OK,
            &HeaderMap::from_iter([(header::CONTENT_LENGTH, length.into())]),
            Box::new(file),
        ),
        Err(error) => Response::missing(url, &describe(&error.into())),
    }
}

/// In the form that playbooks' `failed_when` and `until` search for.
fn describe(error: &ureq::Error) -> String {
    let reason = match error {
        ureq::Error::Timeout(ureq::Timeout::Connect) => "timed out".into(),
        ureq::Error::Timeout(_) => return "Connection failure: timed out".into(),
        ureq::Error::Io(error) if error.kind() == ErrorKind::WouldBlock => {
            return "Connection failure: timed out".into();
        }
        ureq::Error::Io(error) => match (error.raw_os_error(), error.to_string()) {
            (Some(number), words) => {
                format!("[Errno {number}] {}", words.split(" (os error").next().unwrap_or_default())
            }
            (None, words) if words.starts_with("invalid peer certificate") => {
                format!("[SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed: {words}")
            }
            (None, words) => words,
        },
        other => other.to_string(),
    };
    format!("Request failed: <urlopen error {reason}>")
}
