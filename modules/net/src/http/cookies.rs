//! The cookies that one task's responses set, sent back along its redirects.

use std::time::SystemTime;

use super::Url;

#[derive(Default)]
pub struct Jar(Vec<Cookie>);

struct Cookie {
    name: String,
    value: String,
    /// A cookie only ever goes back to the host that set it, whatever domain it claims.
    host: String,
    path: String,
    secure: bool,
}

impl Jar {
    pub fn store(&mut self, url: &Url, header: &str) {
        let mut parts = header.split(';').map(|part| part.split_once('=').unwrap_or((part, "")));
        let Some((name, value)) = parts.next().filter(|(name, _)| !name.trim().is_empty()) else { return };
        let mut cookie = Cookie {
            name: name.trim().into(),
            value: value.trim().into(),
            host: url.host().into(),
            path: url.path().rsplit_once('/').unwrap_or_default().0.into(),
            secure: false,
        };
        let mut expired = false;
        for (attribute, value) in parts.map(|(attribute, value)| (attribute.trim().to_ascii_lowercase(), value.trim()))
        {
            match attribute.as_str() {
                "path" => cookie.path = value.trim_end_matches('/').into(),
                "secure" => cookie.secure = true,
                "max-age" => expired |= value.parse().is_ok_and(|seconds: i64| seconds <= 0),
                "expires" => {
                    expired |=
                        httpdate::parse_http_date(&value.replace('-', " ")).is_ok_and(|at| at < SystemTime::now());
                }
                _ => {}
            }
        }
        self.0.retain(|old| (&old.name, &old.host, &old.path) != (&cookie.name, &cookie.host, &cookie.path));
        if !expired {
            self.0.push(cookie);
        }
    }

    /// The `Cookie` header for a request; empty if there is nothing to send.
    pub fn header_for(&self, url: &Url) -> String {
        join(self.0.iter().filter(|cookie| {
            let below =
                url.path().strip_prefix(&cookie.path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
            cookie.host == url.host() && below && (url.is_secure() || !cookie.secure)
        }))
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|cookie| (cookie.name.as_str(), cookie.value.as_str()))
    }

    pub fn as_header(&self) -> String {
        join(self.0.iter())
    }
}

fn join<'a>(cookies: impl Iterator<Item = &'a Cookie>) -> String {
    cookies.map(|cookie| format!("{}={}", cookie.name, cookie.value)).collect::<Vec<_>>().join("; ")
}
