use std::fs;
use std::time::Instant;

use ferrible_sdk::files::{Algorithm, Attributes, FileArgs, Hasher, atomic_move, backup_local};
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::text;
use ureq::http::Method;

use crate::http::{Client, HttpArgs, Request, Response, Url, decode};

/// Download a file to the host.
///
/// The file is streamed to a temporary place, checked, and then put in place whole.
///
/// # Examples
///
/// ```yaml
/// - get_url:
///     url: https://example.com/tool-1.2.tar.gz
///     dest: /opt/tool.tar.gz
///     checksum: sha256:https://example.com/SHA256SUMS
/// ```
///
/// # Returns
///
/// - `dest` (str): The file's path.
/// - `status_code` (int): The response's status.
/// - `checksum_src` (str): The SHA-1 of what was downloaded.
/// - `checksum_dest` (str): The SHA-1 of what was there before.
/// - `md5sum` (str): The file's MD5.
/// - `backup_file` (str): The copy of the former file, with `backup`.
/// - `elapsed` (int): Whole seconds taken.
#[derive(Args)]
#[args(supports_check_mode)]
struct GetUrl {
    /// An `http`, `https` or `file` URL.
    url: String,
    /// The file to write, or a folder to write into under the name that the server or the URL gives.
    dest: PathBuf,
    /// `ALGORITHM:HEX` or `ALGORITHM:URL`, where the URL is that of a list of checksums. A file that matches it already
    /// is not downloaded, and a download that doesn't is refused.
    #[arg(default = "")]
    checksum: String,
    /// Download even if the file is as new as the server's.
    #[arg(default = false)]
    force: bool,
    /// Keep a dated copy of the file that is replaced.
    #[arg(default = false)]
    backup: bool,
    /// Headers to send.
    headers: Option<Map>,
    /// The user name for Basic or Digest authentication.
    #[arg(aliases = ["username"])]
    url_username: Option<String>,
    /// That user's password.
    #[arg(aliases = ["password"], no_log)]
    url_password: Option<String>,
    /// How many seconds connecting, or any one read, may take.
    #[arg(default = 10)]
    timeout: u32,
    /// The folder to download into first.
    tmp_dest: Option<PathBuf>,
    #[arg(flatten)]
    http: HttpArgs,
    #[arg(flatten)]
    file: FileArgs,
}

struct Checksum {
    algorithm: Algorithm,
    hex: String,
}

pub fn definition() -> Definition {
    Definition::new("get_url", run)
}

fn run(module: &Module, args: GetUrl) -> Outcome {
    let (url, started) = (Url::parse(&args.url)?, Instant::now());
    let mut result = Map::from_iter([
        ("url".to_owned(), url.to_string().into()),
        ("dest".to_owned(), text::from_os(&args.dest).into()),
    ]);
    let outcome = download(module, &args, url, &mut result);
    result.insert("elapsed".into(), started.elapsed().as_secs().into());
    match outcome {
        Ok(report) => Ok(report.with(result)),
        Err(error) => Err(error.with(result)),
    }
}

fn download(module: &Module, args: &GetUrl, url: Url, result: &mut Map) -> Outcome {
    let attributes = args.file.resolve(module)?;
    if let Some(folder) = args.tmp_dest.as_ref().filter(|folder| !folder.is_dir()) {
        let fault = if folder.exists() { "is a file but should be a directory" } else { "directory does not exist" };
        bail!("{} {fault}.", folder.display());
    }
    let nothing_compared = json!({"checksum_dest": null, "checksum_src": null});
    let checksum = checksum(args, &url).map_err(|error| error.with(&nothing_compared))?;
    let mut force = args.force;
    if let Some(checksum) = checksum.as_ref().filter(|_| !force && args.dest.is_file()) {
        if digest(checksum.algorithm, &args.dest)? == checksum.hex {
            let changed = attributes.apply(module, &args.dest)?.any();
            let but = if changed { " but file attributes changed" } else { "" };
            let report = Report::new().changed(changed).msg(format!("file already exists{but}"));
            return Ok(report.with(nothing_compared));
        }
        force = true;
    }

    let mut request = Request::get(url);
    request.set_freshness(force, Some(&args.dest))?;
    if module.check_mode() {
        request.method = Method::HEAD;
    }
    let mut response = send(args, request)?;
    let report = Report::new().msg(response.message.clone()).set("status_code", response.status);
    if response.status == 304 {
        return Ok(report.changed(attributes.apply(module, &args.dest)?.any()));
    }
    let dest = if args.dest.is_dir() { args.dest.join(text::to_os(&response.file_name())) } else { args.dest.clone() };
    result.insert("dest".into(), text::from_os(&dest).into());
    let before = dest.exists().then(|| digest(Algorithm::Sha1, &dest)).transpose()?;
    result.insert("checksum_dest".into(), before.clone().into());
    if module.check_mode() {
        return Ok(report.changed(true));
    }
    if let Some(folder) = dest.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.exists()) {
        bail!("Destination {} does not exist", folder.display());
    }

    let name = format!(".download-{:016x}", fastrand::u64(..));
    let temporary = Temporary(match &args.tmp_dest {
        Some(folder) => folder.join(name),
        None => module.tmpdir()?.join(name),
    });
    ferrible_sdk::link::current().remove_if_killed(&temporary.0);
    let algorithms = [Algorithm::Sha1, Algorithm::Md5].into_iter().chain(checksum.iter().map(|it| it.algorithm));
    let mut hashers: Vec<_> = algorithms.map(Algorithm::hasher).collect();
    response.save(&temporary.0, &mut hashers)?;
    let mut digests = hashers.into_iter().map(Hasher::finish);
    let (sha1, md5) = (digests.next(), digests.next());
    result.insert("checksum_src".into(), sha1.clone().into());
    result.insert("src".into(), text::from_os(&temporary.0).into());
    if let Some((wanted, found)) = checksum.zip(digests.next()).filter(|(wanted, found)| wanted.hex != *found) {
        bail!("The checksum for {} did not match {}; it was {found}.", response.url, wanted.hex);
    }
    let report = report.set("md5sum", md5);
    if before == sha1 {
        return Ok(report.changed(attributes.apply(module, &dest)?.any()));
    }
    replace(&temporary.0, &dest, &attributes, args.backup, report)
}

fn replace(download: &Path, dest: &Path, attributes: &Attributes, backup: bool, mut report: Report) -> Outcome {
    if backup && let Some(copy) = backup_local(dest)? {
        report = report.set("backup_file", text::from_os(&copy));
    }
    atomic_move(download, dest, attributes)?;
    Ok(report.changed(true))
}

struct Temporary(PathBuf);

impl Drop for Temporary {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}

/// Fails unless the answer is the content, or that it has not changed.
fn send(args: &GetUrl, mut request: Request) -> Result<Response> {
    args.headers.iter().try_for_each(|headers| request.set_headers(headers))?;
    let (user, password) = (args.url_username.as_deref(), args.url_password.as_deref());
    let response = Client { user, password, ..Client::new(&args.http, args.timeout) }.send(request)?;
    match response.status {
        200 | 304 => Ok(response),
        -1 => Err(Error::new(response.message)),
        status => Err(Error::new("Request failed").set("status_code", status).set("response", response.message)),
    }
}

fn digest(algorithm: Algorithm, file: &Path) -> Result<String> {
    algorithm.of_file(file).with_context(|| format!("Destination {} is not readable", file.display()))
}

fn checksum(args: &GetUrl, url: &Url) -> Result<Option<Checksum>> {
    if args.checksum.is_empty() {
        return Ok(None);
    }
    let Some((name, value)) = args.checksum.split_once(':') else {
        bail!("The checksum parameter has to be in format <algorithm>:<checksum>");
    };
    let algorithm =
        Algorithm::named(name).with_context(|| format!("the checksum algorithm '{name}' is not supported"))?;
    let mut hex = value.to_owned();
    if value.contains("://") {
        let list_url = Url::parse(value)?;
        let list = send(args, Request::get(list_url.clone()))?.bytes()?;
        let (list, file) = (text::from_bytes(&list), url.file_name());
        let found = listed(&list, file).or_else(|| listed(&list, &decode(file)));
        hex = found.with_context(|| format!("Unable to find a checksum for file '{file}' in '{list_url}'"))?.to_owned();
    }
    hex.retain(char::is_alphanumeric);
    if hex.is_empty() || !hex.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        bail!("The checksum format is invalid");
    }
    Ok(Some(Checksum { algorithm, hex: hex.to_ascii_lowercase() }))
}

/// Finds a file's checksum in GNU's or BSD's form of list, or takes one that stands alone.
fn listed<'a>(list: &'a str, file: &str) -> Option<&'a str> {
    let list = list.trim_start_matches('\u{feff}').trim();
    if !list.contains(char::is_whitespace) {
        return Some(list);
    }
    list.lines().find_map(|line| {
        let bsd = line.rsplit_once(") = ").and_then(|(head, hex)| Some((hex, head.split_once(" (")?.1)));
        let (hex, name) = bsd.or_else(|| line.trim().split_once(char::is_whitespace))?;
        (name.trim_start_matches([' ', '*']).trim_start_matches(['.', '/']) == file.trim_start_matches('.'))
            .then_some(hex)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_each_form_of_checksum_list() {
        for list in ["ab\n", "00  other\r\nab *./a b.tgz\r\n", "\u{feff}SHA256 (a b.tgz) = ab\n\n"] {
            assert_eq!(super::listed(list, "a b.tgz"), Some("ab"), "{list}");
        }
        assert_eq!(super::listed("ab  other", "a b.tgz"), None);
    }
}
