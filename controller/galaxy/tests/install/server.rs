//! A server on loopback that answers as Galaxy's published API does, two entries to a page.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use ferrible_value::{Map, Value, json, map};
use sha2::{Digest, Sha256};

#[derive(Default)]
pub struct State {
    pub pages: HashMap<String, Vec<u8>>,
    /// Each request's path and `Authorization` header.
    pub requests: Vec<(String, Option<String>)>,
    versions: HashMap<String, Vec<Value>>,
}

pub struct Galaxy {
    pub url: String,
    pub state: Arc<Mutex<State>>,
}

impl Galaxy {
    pub fn start() -> Galaxy {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let galaxy = Galaxy { url: format!("http://{}", listener.local_addr().unwrap()), state: Arc::default() };
        let state = galaxy.state.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines: Vec<_> =
                    BufReader::new(&stream).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
                let path = lines[0].split(' ').nth(1).unwrap().to_owned();
                let authorization =
                    lines.iter().find_map(|line| line.strip_prefix("authorization: ")).map(String::from);
                let mut state = state.lock().unwrap();
                let (status, body) =
                    state.pages.get(&path).map_or(("404 Not Found", vec![]), |body| ("200 OK", body.clone()));
                state.requests.push((path, authorization));
                let head = format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len());
                let _ = stream.write_all(&[head.as_bytes(), &body].concat());
            }
        });
        galaxy.json("/api/", map! { "available_versions" => map! { "v1" => "v1/", "v3" => "v3/" } });
        galaxy
    }

    pub fn put(&self, path: &str, body: impl Into<Vec<u8>>) {
        self.state.lock().unwrap().pages.insert(path.into(), body.into());
    }

    pub fn json(&self, path: &str, body: Map) {
        self.put(path, json::dump(&body.into(), &json::Style::default()).unwrap());
    }

    /// The archive is served by `files`.
    pub fn publish(&self, name: &str, version: &str, dependencies: &Value, archive: Vec<u8>, files: &Galaxy) {
        let base = format!("/api/v3/collections/{}/versions/", name.replace('.', "/"));
        let download = format!("/download/{name}-{version}.tar.gz");
        let details = map! {
            "download_url" => format!("{}{download}", files.url),
            "artifact" => map! { "sha256" => hex::encode(Sha256::digest(&archive)) },
            "metadata" => map! { "dependencies" => dependencies },
        };
        self.json(&format!("{base}{version}/"), details);
        files.put(&download, archive);

        let mut state = self.state.lock().unwrap();
        let versions = state.versions.entry(name.into()).or_default();
        versions.push(map! { "version" => version }.into());
        let versions = versions.clone();
        drop(state);
        let address =
            |page| if page == 0 { format!("{base}?limit=100") } else { format!("{base}?limit=2&offset={}", page * 2) };
        for (page, entries) in versions.chunks(2).enumerate() {
            let next = (versions.len() > page * 2 + 2).then(|| address(page + 1));
            self.json(&address(page), map! { "data" => entries.to_vec(), "links" => map! { "next" => next } });
        }
    }
}
