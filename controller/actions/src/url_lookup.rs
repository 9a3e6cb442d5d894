//! The `url` lookup. It is here, and not among the other lookups, because it needs the modules' HTTP client.

use std::path::PathBuf;

use ferrible_modules_net::http::{self, Client, HttpArgs, Redirects, Request, Url};
use ferrible_pycompat::text;
use ferrible_sdk::{Args, argspec};
use ferrible_template::{PluginKind, Plugins, Templar};
use ferrible_value::{Error, Map, Result, Value};

/// `lookup('url', 'https://example.org/keys')` gives the lines of a page, fetched by the controller.
pub struct UrlLookup;

#[derive(Args)]
struct Options {
    #[arg(default = true)]
    split_lines: bool,
    username: Option<String>,
    #[arg(no_log)]
    password: Option<String>,
    headers: Option<argspec::Map>,
    #[arg(default = false)]
    force: bool,
    #[arg(default = 10)]
    timeout: f64,
    #[arg(default = "urllib2")]
    follow_redirects: Redirects,
    ca_path: Option<PathBuf>,
    unix_socket: Option<PathBuf>,
    #[arg(flatten)]
    http: HttpArgs,
}

/// The options that also have a setting, each with the last part of its variable's name.
const SETTINGS: [(&str, &str); 11] = [
    ("ca_path", "ca_path"),
    ("ciphers", "ciphers"),
    ("follow_redirects", "follow_redirects"),
    ("force", "force"),
    ("force_basic_auth", "force_basic_auth"),
    ("http_agent", "agent"),
    ("timeout", "timeout"),
    ("unix_socket", "unix_socket"),
    ("unredirected_headers", "unredir_headers"),
    ("use_gssapi", "use_gssapi"),
    ("use_netrc", "use_netrc"),
];

impl Plugins for UrlLookup {
    fn has(&self, kind: PluginKind, name: &str) -> Result<bool> {
        Ok(kind == PluginKind::Lookup && ferrible_playbook::find::short_name(name) == "url")
    }

    fn call(&self, _: PluginKind, _: &str, templar: &Templar, urls: &[Value], keywords: &Map) -> Result<Value> {
        let options = options(templar, keywords)?;
        http::enable_tls();
        let mut found = Vec::new();
        for url in urls {
            let page = fetch(&url.to_text(), &options).map_err(Error::new)?;
            match options.split_lines {
                true => found.extend(text::from_bytes(&page).lines().map(Value::from)),
                false => found.push(text::from_bytes(&page).into()),
            }
        }
        Ok(found.into())
    }
}

fn options(templar: &Templar, keywords: &Map) -> Result<Options> {
    let (spec, mut given) = (Options::spec(), keywords.clone());
    for (option, setting) in SETTINGS {
        let variable = format!("ansible_lookup_url_{setting}");
        let configured = || {
            let written = std::env::var(variable.to_uppercase()).ok();
            let key = if option == "http_agent" { setting } else { option };
            written.or_else(|| templar.environment().config().ini("url_lookup", key).map(String::from))
        };
        if let Some(value) = templar.variable(&variable)?.or_else(|| configured().map(Value::from)) {
            given.set_default(option, value);
        }
    }
    // Lookups ignore options that they don't know.
    let known = given.iter().filter(|(name, _)| spec.find(&name.to_text()).is_some());
    let params = known.map(|(name, value)| Ok((name.to_string(), serde_json::to_value(value).map_err(Error::new)?)));
    let validated = argspec::validate(&spec, params.collect::<Result<_>>()?);
    Options::from_params(&validated.map_err(|errors| Error::new(errors.for_module("url")))?.params).map_err(Error::new)
}

fn fetch(url: &str, options: &Options) -> ferrible_sdk::Result<Vec<u8>> {
    let url = Url::parse(url)?;
    let mut request = Request::get(url.clone());
    request.set_headers(&options.headers.clone().unwrap_or_default())?;
    request.set_freshness(options.force, None)?;
    let client = Client {
        redirects: options.follow_redirects,
        user: options.username.as_deref(),
        password: options.password.as_deref(),
        ca_path: options.ca_path.as_deref(),
        unix_socket: options.unix_socket.as_deref(),
        ..Client::new(&options.http, options.timeout.ceil() as u32)
    };
    let mut response = client.send(request)?;
    if !response.is_success() {
        let problem = if response.status < 0 { "Failed lookup url for" } else { "Received HTTP error for" };
        ferrible_sdk::bail!("{problem} {url} : {}", response.message);
    }
    response.bytes()
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;
    use std::sync::Arc;

    use ferrible_template::Environment;
    use ferrible_value::{Text, map};

    use super::*;

    #[test]
    fn gives_lines_sends_headers_and_reports_failures() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let variables = map! {
            "site" => format!("http://{}", listener.local_addr().unwrap()),
            "ansible_lookup_url_agent" => "tester",
        };
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let head: Vec<_> = BufReader::new(&stream)
                    .lines()
                    .map_while(|line| line.ok().filter(|line| !line.is_empty()))
                    .collect();
                let status = if head[0].contains("/absent") { "404 Not Found" } else { "200 OK" };
                let agent = head.iter().any(|line| line.ends_with("tester"));
                write!(stream, "HTTP/1.0 {status}\r\n\r\n{agent}\r\n{{{{ site }}}}\n").unwrap();
            }
        });
        let env = Environment::new(Arc::default(), Arc::default());
        env.add_plugins(Arc::new(UrlLookup));
        let evaluate = |text| Templar::new(&env, &variables).evaluate(&Text::from(text).trusted());
        assert_eq!(evaluate("lookup('url', site, use_proxy=false)").unwrap(), "true,{{ site }}");
        assert_eq!(evaluate("lookup('url', site, use_proxy=false, split_lines='no')").unwrap(), "true\r\n{{ site }}\n");
        assert!(evaluate("lookup('url', site ~ '/absent', use_proxy=false)").unwrap_err().to_string().contains("404"));
    }
}
