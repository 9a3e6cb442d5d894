mod body;

use std::fs;
use std::time::Instant;

use ferrible_sdk::files::{Algorithm, Attributes, FileArgs, atomic_move};
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::codec::Codec;
use ferrible_sdk::pycompat::text;
use ureq::http::Method;

use self::body::Format;
use crate::http::{Client, HttpArgs, Redirects, Request, Response, Url, require_tls};

/// Send an HTTP request from the host, and check or keep the answer.
///
/// # Examples
///
/// ```yaml
/// - uri:
///     url: https://api.example.com/deployments
///     method: POST
///     body_format: json
///     body: {release: 2.4.1}
///     status_code: 201
///   register: deployment
/// ```
///
/// # Returns
///
/// - `status` (int): The response's status, or -1 if none came.
/// - `url` (str): Where the redirects led.
/// - `redirected` (bool): Whether there were any.
/// - `content` (str): The body, with `return_content`.
/// - `json` (raw): The parsed body, if its type is JSON.
/// - `cookies` (dict): The cookies that were set.
/// - `cookies_string` (str): The same, ready for a `Cookie` header.
/// - `elapsed` (int): Whole seconds taken.
/// - `path` (str): The file that the body was saved to.
///
/// # Notes
///
/// Each header of the response is returned too, in lower case and with `_` for `-`.
#[derive(Args)]
#[args(mutually_exclusive = [["body", "src"]])]
struct Uri {
    /// An `http` or `https` URL.
    url: String,
    /// The request's method.
    #[arg(default = "GET")]
    method: String,
    /// Headers to send.
    #[arg(default = {})]
    headers: Map,
    /// What to send, written as `body_format` says.
    body: Option<Value>,
    /// `raw` sends text as it is. `json` and `form-urlencoded` encode a structure, and leave text alone.
    /// `form-multipart` takes a mapping from field names to text, or to `filename`, `content`, `mime_type` and
    /// `multipart_encoding`.
    #[arg(default = "raw")]
    body_format: Format,
    /// A file to send as the body.
    src: Option<PathBuf>,
    /// Look for `src` and a form's files on the host, not on the controller.
    #[arg(default = false)]
    remote_src: bool,
    /// The statuses that count as success.
    #[arg(default = [200])]
    status_code: Vec<i32>,
    /// Put the body in the result.
    #[arg(default = false)]
    return_content: bool,
    /// A file or folder to save the body to.
    dest: Option<PathBuf>,
    /// Ask for the body even if `dest` is as new, and past any cache.
    #[arg(default = false)]
    force: bool,
    /// `safe` follows the redirects of GET and HEAD, `urllib2` also those of POST that turn it into a GET.
    #[arg(default = "safe")]
    follow_redirects: Redirects,
    /// The user name for Basic or Digest authentication.
    #[arg(aliases = ["user"])]
    url_username: Option<String>,
    /// That user's password.
    #[arg(aliases = ["password"], no_log)]
    url_password: Option<String>,
    /// A PEM file of the authorities to trust, in place of the system's.
    ca_path: Option<PathBuf>,
    /// Connect to this Unix socket, not to the URL's host.
    unix_socket: Option<PathBuf>,
    /// How many seconds connecting, or any one read or write, may take.
    #[arg(default = 30)]
    timeout: u32,
    /// Do nothing if this path exists.
    creates: Option<PathBuf>,
    /// Do nothing unless this path exists.
    removes: Option<PathBuf>,
    #[arg(flatten)]
    http: HttpArgs,
    #[arg(flatten)]
    file: FileArgs,
}

pub fn definition() -> Definition {
    Definition::new("uri", run)
}

fn run(module: &Module, args: Uri) -> Outcome {
    let method = args.method.to_ascii_uppercase();
    if method.is_empty() || !method.bytes().all(|byte| byte.is_ascii_uppercase()) {
        bail!("Parameter 'method' needs to be a single word in uppercase, like GET or POST.");
    }
    if let Some(path) = args.creates.as_ref().filter(|path| path.exists()) {
        return Ok(Report::new().set("stdout", format!("skipped, since '{}' exists", path.display())));
    }
    if let Some(path) = args.removes.as_ref().filter(|path| !path.exists()) {
        return Ok(Report::new().set("stdout", format!("skipped, since '{}' does not exist", path.display())));
    }
    let url = Url::parse(&args.url)?;
    if url.is_secure() {
        require_tls()?; // before any attachment is pulled
    }
    let attributes = args.file.resolve(module)?;
    let mut request = Request { method: Method::from_bytes(method.as_bytes())?, ..Request::get(url.clone()) };
    request.set_headers(&args.headers)?;
    request.set_freshness(args.force, args.dest.as_deref())?;
    body::attach(module, &args, &mut request)?;
    let client = Client {
        redirects: args.follow_redirects,
        user: args.url_username.as_deref(),
        password: args.url_password.as_deref(),
        ca_path: args.ca_path.as_deref(),
        unix_socket: args.unix_socket.as_deref(),
        ..Client::new(&args.http, args.timeout)
    };

    let started = Instant::now();
    let mut response = client.send(request)?;
    let expected = args.status_code.contains(&response.status);
    let is_json = response.header("content-type").is_some_and(is_json);
    let mut result = describe(&response);
    result.insert("redirected".into(), (response.url.to_string() != url.to_string()).into());

    let mut content = Vec::new();
    let dest = args
        .dest
        .as_ref()
        .map(|dest| if dest.is_dir() { dest.join(text::to_os(&response.file_name())) } else { dest.clone() });
    match &dest {
        Some(dest) if expected && response.status != 304 => {
            save(module, &mut response, dest, &attributes)?;
            result.insert("changed".into(), true.into());
            if args.return_content || is_json {
                content = fs::read(dest).with_context(|| format!("cannot read {}", dest.display()))?;
            }
        }
        _ if args.return_content || is_json => content = response.bytes()?,
        _ if expected && response.status >= 300 => drop(result.insert("body".into(), "".into())),
        _ => {}
    }
    if let Some(dest) = &dest {
        result.insert("path".into(), text::from_os(dest).into());
    }
    let content = decode(&content, response.charset().as_deref());
    if let Some(Ok(json)) = is_json.then(|| serde_json::from_str::<Value>(&content)) {
        result.insert("json".into(), json);
    }
    if args.return_content {
        result.insert("content".into(), content.into());
    }
    result.insert("elapsed".into(), started.elapsed().as_secs().into());
    if expected {
        return Ok(Report::new().with(result));
    }
    result.remove("msg");
    let (status, wanted) = (response.status, &args.status_code);
    Err(Error::new(format!("Status code was {status} and not {wanted:?}: {}", response.message)).with(result))
}

fn describe(response: &Response) -> Map {
    let mut result = Map::new();
    for (name, value) in &response.headers {
        match result.entry(name.replace('-', "_")).or_insert(Value::Null) {
            Value::String(earlier) => *earlier += &format!(", {value}"),
            slot => *slot = value.as_str().into(),
        }
    }
    // A server has no say in how the task ends, or in the keys that the controller acts on.
    let reserved =
        ["changed", "failed", "skipped", "unreachable", "rc", "diff", "warnings", "deprecations", "exception"];
    result
        .retain(|name, _| !reserved.contains(&name.as_str()) && !name.trim_start_matches('_').starts_with("ansible_"));
    if let Some(Ok(location)) = response.header("location").map(|location| response.url.join(location)) {
        result.insert("location".into(), location.to_string().into());
    }
    if response.is_success() {
        let cookies = response.cookies.pairs().map(|(name, value)| (name.to_owned(), value.into()));
        result.insert("cookies".into(), Value::Object(cookies.collect()));
        result.insert("cookies_string".into(), response.cookies.as_header().into());
    }
    result.insert("status".into(), response.status.into());
    result.insert("url".into(), response.url.to_string().into());
    result.insert("msg".into(), response.message.as_str().into());
    result
}

fn save(module: &Module, response: &mut Response, dest: &Path, attributes: &Attributes) -> Result<()> {
    let download = module.tmpdir()?.join("response");
    let mut hasher = [Algorithm::Sha1.hasher()];
    response.save(&download, &mut hasher)?;
    if Algorithm::Sha1.of_file(dest).ok() == hasher.into_iter().next().map(|hasher| hasher.finish()) {
        return attributes.apply(module, dest).map(drop);
    }
    atomic_move(&download, dest, attributes)
}

fn is_json(content_type: &str) -> bool {
    let media_type = content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
    ["/json", "+json", "/javascript"].iter().any(|suffix| media_type.ends_with(suffix))
}

/// Bytes that don't fit the charset are kept as they are.
fn decode(content: &[u8], charset: Option<&str>) -> String {
    let decoded = charset.and_then(|name| Codec::named(name).ok()?.decode(content).ok());
    decoded.unwrap_or_else(|| text::from_bytes(content)).into_owned()
}
