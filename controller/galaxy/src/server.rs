//! Galaxy servers: their settings, logins and API.

use std::collections::HashSet;
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use ferrible_config::{Config, Provenance, settings};
use ferrible_pycompat::boolean;
use ferrible_value::{Error, Result, Value};

use crate::files::{field, items, read_data};
use crate::http::{self, Client};

const MAX_PAGES: usize = 1000;

/// The keys of a `[galaxy_server.NAME]` section.
pub const SERVER_OPTIONS: [&str; 9] =
    ["auth_url", "client_id", "client_secret", "password", "timeout", "token", "url", "username", "validate_certs"];

pub fn server_option<'a>(config: &'a Config, server: &str, key: &str) -> Option<(&'a str, Provenance)> {
    let variable = format!("ANSIBLE_GALAXY_SERVER_{server}_{key}").to_uppercase();
    config.written(&[&variable], [(format!("galaxy_server.{server}").as_str(), key)].into_iter())
}

/// What the command line says of servers.
#[derive(Default)]
pub struct ServerFlags {
    /// An address, or a configured server's name.
    pub server: Option<String>,
    pub token: Option<String>,
    pub ignore_certs: bool,
    pub timeout: Option<u32>,
}

impl ServerFlags {
    pub(crate) fn client(&self, config: &Config, timeout: Option<u32>, verifies: Option<bool>) -> Client {
        let configured = u32::try_from(config.get(&settings::GALAXY_SERVER_TIMEOUT)).unwrap_or(0);
        let verifies = verifies.unwrap_or(config.get(&settings::GALAXY_IGNORE_CERTS) != Some(true));
        let seconds = self.timeout.or(timeout).unwrap_or(configured).max(1);
        Client::new(Duration::from_secs(seconds.into()), verifies && !self.ignore_certs)
    }
}

#[derive(Clone)]
enum Login {
    /// The `Authorization` header, if any.
    Fixed(Option<String>),
    /// A form that single sign-on exchanges for a token.
    Exchanged { url: String, form: Vec<(&'static str, String)> },
}

#[derive(Clone)]
pub struct Server {
    name: String,
    url: String,
    client: Client,
    login: Login,
    authorization: OnceLock<Result<Option<String>>>,
    /// The API's root, and its versions' paths below that.
    api: OnceLock<Result<(String, Value)>>,
}

impl Server {
    fn new(name: &str, url: &str, client: Client, login: Login) -> Server {
        let url = format!("{}/", url.trim_end_matches('/'));
        Server { name: name.into(), url, client, login, authorization: OnceLock::new(), api: OnceLock::new() }
    }

    pub(crate) fn anonymous(url: &str, client: Client) -> Server {
        Server::new(url, url, client, Login::Fixed(None))
    }

    pub(crate) fn all(config: &Config, flags: &ServerFlags) -> Result<Vec<Server>> {
        let names = config.get(&settings::GALAXY_SERVER_LIST);
        let configured =
            names.iter().map(|name| Server::configured(name, config, flags)).collect::<Result<Vec<_>>>()?;
        let (url, token) = match &flags.server {
            Some(chosen) => match configured.into_iter().find(|server| server.name == *chosen) {
                Some(server) => return Ok(vec![server]),
                None => (chosen.clone(), flags.token.clone()),
            },
            None if !configured.is_empty() => return Ok(configured),
            None => {
                let saved = || field(&read_data(&config.get(&settings::GALAXY_TOKEN_PATH)).ok()?, "token");
                (config.get(&settings::GALAXY_SERVER), flags.token.clone().or_else(saved))
            }
        };
        let login = Login::Fixed(token.map(|token| format!("Token {token}")));
        Ok(vec![Server::new(&url, &url, flags.client(config, None, None), login)])
    }

    fn configured(name: &str, config: &Config, flags: &ServerFlags) -> Result<Server> {
        let option = |key| server_option(config, name, key).map(|(value, _)| value).filter(|value| !value.is_empty());
        let invalid = |problem| Error::options(format_args!("The section [galaxy_server.{name}] {problem}."));
        let url = option("url").ok_or_else(|| invalid("needs a url"))?;
        let timeout = option("timeout").map(str::parse).transpose().map_err(|_| invalid("has an invalid timeout"))?;
        let login = match (option("username"), option("auth_url"), option("token")) {
            (Some(user), ..) => {
                let pair = format!("{user}:{}", option("password").unwrap_or_default());
                Login::Fixed(Some(format!("Basic {}", BASE64_STANDARD.encode(pair))))
            }
            (None, Some(url), token) => {
                let form = [
                    ("grant_type", Some(if token.is_some() { "refresh_token" } else { "client_credentials" })),
                    ("client_id", option("client_id").or(Some("cloud-services"))),
                    ("client_secret", option("client_secret")),
                    ("refresh_token", token),
                ];
                let form = form.into_iter().filter_map(|(key, value)| Some((key, value?.into()))).collect();
                Login::Exchanged { url: url.into(), form }
            }
            (None, None, token) => Login::Fixed(token.map(|token| format!("Token {token}"))),
        };
        Ok(Server::new(
            name,
            url,
            flags.client(config, timeout, option("validate_certs").and_then(boolean::parse)),
            login,
        ))
    }

    pub(crate) fn is(&self, name_or_url: &str) -> bool {
        self.name == name_or_url || self.url.trim_end_matches('/') == name_or_url.trim_end_matches('/')
    }

    /// Only this server gets its credentials, wherever its links lead.
    fn authorization_for(&self, url: &str) -> Result<Option<String>> {
        let log_in = || match &self.login {
            Login::Fixed(header) => Ok(header.clone()),
            Login::Exchanged { url, form } => {
                let form: Vec<_> = form.iter().map(|(key, value)| (*key, value.as_str())).collect();
                Ok(field(&self.client.post_form(url, &form)?, "access_token").map(|token| format!("Bearer {token}")))
            }
        };
        if http::origin(url) == http::origin(&self.url) {
            self.authorization.get_or_init(log_in).clone()
        } else {
            Ok(None)
        }
    }

    pub(crate) fn get(&self, url: &str) -> Result<Value> {
        self.client.json(url, self.authorization_for(url)?.as_deref())
    }

    pub(crate) fn download(&self, url: &str, path: &Path) -> Result<()> {
        self.client.download(url, self.authorization_for(url)?.as_deref(), path)
    }

    /// The address of the first of these API versions that the server has, with a final slash.
    pub(crate) fn api(&self, versions: &[&str]) -> Result<Option<String>> {
        let ask = |root: String| match self.get(&root)?.get("available_versions") {
            Some(versions) => Ok((root, versions.clone())),
            None => Err(Error::new(format_args!("{} is not a Galaxy server's API.", http::without_credentials(&root)))),
        };
        let found = self.api.get_or_init(|| match ask(self.url.clone()) {
            Err(error) if !self.url.ends_with("/api/") => ask(format!("{}api/", self.url)).map_err(|_| error),
            found => found,
        });
        let (root, available) = found.as_ref().map_err(Error::clone)?;
        let path = versions.iter().find_map(|version| field(available, version));
        Ok(path.map(|path| format!("{root}{}/", path.trim_matches('/'))))
    }

    /// The entries of every page. Version 3 of the API pages in one way, and the older ones in another.
    pub(crate) fn list(&self, first_page: String) -> Result<Vec<Value>> {
        let (mut entries, mut seen, mut next) = (Vec::new(), HashSet::new(), Some(first_page));
        while let Some(url) = next {
            if !seen.insert(url.clone()) || seen.len() > MAX_PAGES {
                return Err(Error::new(format_args!("The pages at {} never end.", http::without_credentials(&url))));
            }
            let page = self.get(&url)?;
            entries.extend(items(&page, "data").iter().chain(items(&page, "results")).cloned());
            let link = page.get("links").and_then(|links| field(links, "next"));
            next = link
                .or_else(|| field(&page, "next_link"))
                .or_else(|| field(&page, "next"))
                .map(|link| http::follow(&url, &link));
        }
        Ok(entries)
    }
}
