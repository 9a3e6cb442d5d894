//! The proxy that the environment names for a URL, by Python's rules: one variable for each scheme.

use std::env;

use ferrible_sdk::prelude::*;
use ureq::Proxy;

use super::Url;

pub fn for_url(url: &Url) -> Result<Option<Proxy>> {
    let name = format!("{}_proxy", url.scheme);
    let address = variable(&name);
    if address.is_empty() || is_exempt(url, &variable("no_proxy")) {
        return Ok(None);
    }
    match Proxy::new(&address) {
        Ok(proxy) if matches!(proxy.uri().scheme_str(), Some("http" | "https")) => Ok(Some(proxy)),
        _ => bail!("{name} must be an http:// or https:// URL"),
    }
}

fn variable(name: &str) -> String {
    env::var(name).or_else(|_| env::var(name.to_ascii_uppercase())).unwrap_or_default()
}

fn is_exempt(url: &Url, no_proxy: &str) -> bool {
    let spellings = [format!(".{}", url.host()), format!(".{}:{}", url.host(), url.port())];
    let entries =
        no_proxy.split(',').map(|entry| entry.trim().trim_start_matches('.')).filter(|entry| !entry.is_empty());
    no_proxy == "*"
        || entries
            .map(|entry| format!(".{entry}").to_ascii_lowercase())
            .any(|suffix| spellings.iter().any(|spelling| spelling.to_ascii_lowercase().ends_with(&suffix)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn exempts_whole_domain_parts() {
        let url = super::Url::parse("http://www.Example.test:81/").unwrap();
        let exempt = ["*", "x, example.test", ".example.test:81", "ample.test", "example.test:80", ""];
        assert_eq!(exempt.map(|list| super::is_exempt(&url, list)), [true, true, true, false, false, false]);
    }
}
