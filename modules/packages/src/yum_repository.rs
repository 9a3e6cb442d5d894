use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;

use ferrible_sdk::files::{Edit, FileArgs, Install};
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::repr;

use crate::tool::{self, Presence};

/// The options that are not settings of the repository.
const NOT_SETTINGS: [&str; 4] = ["file", "name", "reposdir", "state"];

/// Write or remove a repository's section in a `.repo` file.
///
/// The section gets exactly the settings that the task gives, under their names in dnf.conf(5). The rest of the file
/// is left as it is, and a file with no section left is deleted.
///
/// # Examples
///
/// ```yaml
/// - yum_repository:
///     name: shop
///     description: The shop's packages
///     baseurl: https://example.com/el$releasever/$basearch
///     gpgkey: https://example.com/RPM-GPG-KEY
/// ```
///
/// # Returns
///
/// - `repo` (str): The repository's id.
/// - `state` (str): As asked.
#[derive(Args)]
#[args(supports_check_mode, required_if = [
    ("state", "present", ["baseurl", "mirrorlist", "metalink"], true), ("state", "present", ["description"])
])]
#[allow(dead_code, reason = "most options are written out by name")]
struct YumRepository {
    /// The repository's id.
    name: String,
    /// Whether the section should exist.
    #[arg(default = "present")]
    state: Presence,
    /// The file's name without `.repo`. By default it is the id.
    file: Option<String>,
    /// The folder of the file.
    #[arg(default = "/etc/yum.repos.d")]
    reposdir: PathBuf,
    /// The name shown to people.
    description: Option<String>,
    /// The URLs of the folder that holds `repodata`.
    baseurl: Option<Vec<String>>,
    /// The URL of a metalink that lists mirrors.
    metalink: Option<String>,
    /// The URL of a plain list of mirrors.
    mirrorlist: Option<String>,
    /// Whether dnf uses the repository.
    enabled: Option<bool>,
    /// Check packages' signatures.
    gpgcheck: Option<bool>,
    /// Check the metadata's signature.
    repo_gpgcheck: Option<bool>,
    /// The URLs of the signing keys.
    gpgkey: Option<Vec<String>>,
    /// Packages to hide.
    #[arg(aliases = ["excludepkgs"])]
    exclude: Option<Vec<String>>,
    /// The only packages to show.
    includepkgs: Option<Vec<String>>,
    /// Among repositories with the same package, the lowest number wins.
    priority: Option<String>,
    /// Decides between repositories of equal priority.
    cost: Option<String>,
    /// Show packages that a module stream would hide.
    module_hotfixes: Option<bool>,
    /// Use the repository's package groups.
    enablegroups: Option<bool>,
    /// Carry on when the repository can't be reached.
    skip_if_unavailable: Option<bool>,
    /// Let the repository's owner count this system once a week.
    countme: Option<bool>,
    /// How long the metadata stays fresh.
    metadata_expire: Option<String>,
    /// The user name for Basic authentication.
    username: Option<String>,
    /// That user's password.
    #[arg(no_log)]
    password: Option<String>,
    /// The proxy's URL, or `_none_`.
    proxy: Option<String>,
    /// The user name for the proxy.
    proxy_username: Option<String>,
    /// The password for the proxy.
    #[arg(no_log)]
    proxy_password: Option<String>,
    /// Check the server's certificate.
    #[arg(aliases = ["validate_certs"])]
    sslverify: Option<bool>,
    /// The authorities to check it against.
    #[arg(aliases = ["ca_cert"])]
    sslcacert: Option<String>,
    /// The certificate to present.
    #[arg(aliases = ["client_cert"])]
    sslclientcert: Option<String>,
    /// That certificate's key.
    #[arg(aliases = ["client_key"])]
    sslclientkey: Option<String>,
    /// Which addresses to resolve names to.
    #[arg(choices = ["4", "6", "IPv4", "IPv6", "whatever"])]
    ip_resolve: Option<String>,
    /// Seconds to wait for a connection.
    timeout: Option<String>,
    /// How many times to try a download.
    retries: Option<String>,
    /// The download rate's limit, in bytes a second or as a share of `bandwidth`.
    throttle: Option<String>,
    /// The link's bytes a second.
    bandwidth: Option<String>,
    /// The largest size of a delta, relative to its package, that is worth using.
    deltarpm_percentage: Option<String>,
    /// Use the S3 plugin.
    s3_enabled: Option<bool>,
    /// Another file of settings, for yum 3.
    include: Option<String>,
    /// For yum 3: download in parallel.
    #[arg(rename = "async")]
    parallel: Option<bool>,
    /// For yum 3: the largest relative size of delta metadata.
    deltarpm_metadata_percentage: Option<String>,
    /// For yum 3: the order in which mirrors are tried.
    #[arg(choices = ["roundrobin", "priority"])]
    failovermethod: Option<String>,
    /// For yum 3: the URL of the key that signs the signing keys.
    gpgcakey: Option<String>,
    /// For yum 3: what HTTP caches may keep.
    #[arg(choices = ["all", "packages", "none"])]
    http_caching: Option<String>,
    /// For yum 3: reuse connections.
    keepalive: Option<bool>,
    /// For yum 3: which commands accept stale metadata.
    #[arg(choices = ["never", "read-only:past", "read-only:present", "read-only:future"])]
    metadata_expire_filter: Option<String>,
    /// For yum 3: how long the list of mirrors stays fresh.
    mirrorlist_expire: Option<String>,
    /// For yum 3: keep other repositories from replacing these packages.
    protect: Option<bool>,
    /// For yum 3: skip the repository if its certificates can't be read.
    ssl_check_cert_permissions: Option<bool>,
    /// For yum 3: the variables shown beside the id.
    ui_repoid_vars: Option<String>,
    #[arg(flatten)]
    attributes: FileArgs,
}

type Settings = BTreeMap<String, String>;

pub fn definition() -> Definition {
    Definition::new("yum_repository", run)
}

fn run(module: &Module, args: YumRepository) -> Outcome {
    let install = Install { attributes: args.attributes.resolve(module)?, ..Install::default() };
    let id = tool::one_line("name", &args.name)?;
    if !args.reposdir.is_dir() {
        bail!("Repo directory '{}' does not exist.", args.reposdir.display());
    }
    let path = args.reposdir.join(format!("{}.repo", args.file.as_deref().unwrap_or(id)));
    let file = Edit::open(&path)?;
    let mut content = file.text().into_owned();
    let section = find_section(&content, id);
    let wanted = (args.state == Presence::Present).then(|| settings(module));
    if section.clone().map(|section| parse(&content[section])) != wanted {
        if section.is_none() && !content.is_empty() && !content.ends_with('\n') {
            content.push('\n');
        }
        let text = wanted.map_or_else(String::new, |settings| render(id, &settings));
        content.replace_range(section.unwrap_or(content.len()..content.len()), &text);
    }

    let changed = if content.lines().any(|line| heading(line).is_some()) {
        file.save_text(module, &content, &install)?.changed()
    } else {
        let emptied = content != file.text();
        if emptied && !module.check_mode() {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
        emptied
    };
    let report = Report::new().changed(changed).set("repo", id).set("state", args.state);
    Ok(if module.diff_mode() { report.diff(file.diff(&content)) } else { report })
}

fn settings(module: &Module) -> Settings {
    let of_file = FileArgs::spec().options;
    let names = YumRepository::spec().options.into_iter().map(|option| option.name);
    let names =
        names.filter(|name| !NOT_SETTINGS.contains(&name.as_str()) && of_file.iter().all(|other| other.name != *name));
    let settings = names.filter_map(|name| {
        let value = match module.params().get(&name)? {
            Value::Null => return None,
            Value::Bool(on) => u8::from(*on).to_string(),
            Value::Array(items) => {
                let separator = if matches!(name.as_str(), "baseurl" | "gpgkey") { "\n" } else { " " };
                items.iter().map(repr::display).collect::<Vec<_>>().join(separator)
            }
            value => repr::display(value),
        };
        let lines: Vec<_> = value.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty()).collect();
        Some((if name == "description" { "name".into() } else { name }, lines.join("\n")))
    });
    settings.collect()
}

fn heading(line: &str) -> Option<&str> {
    Some(line.trim_start_matches('\u{feff}').strip_prefix('[')?.rsplit_once(']')?.0)
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(['#', ';'])
}

/// The section's bytes, without the comments that stand right above the next one.
fn find_section(content: &str, id: &str) -> Option<Range<usize>> {
    let mut lines = content.split_inclusive('\n').peekable();
    let start: usize = std::iter::from_fn(|| lines.next_if(|line| heading(line) != Some(id))).map(str::len).sum();
    let mut own = vec![lines.next()?];
    own.extend(lines.take_while(|line| heading(line).is_none()));
    while own.pop_if(|line| is_comment(line)).is_some() {}
    Some(start..start + own.concat().len())
}

fn parse(section: &str) -> Settings {
    let mut settings: Vec<(String, String)> = Vec::new();
    for line in section.lines().skip(1).filter(|line| !line.trim().is_empty() && !is_comment(line)) {
        match settings.last_mut() {
            Some((_, value)) if line.starts_with([' ', '\t']) => {
                *value = format!("{value}\n{}", line.trim()).trim().to_owned()
            }
            _ => {
                let (name, value) = line.split_once(['=', ':']).unwrap_or((line, ""));
                settings.push((name.trim().to_lowercase(), value.trim().to_owned()));
            }
        }
    }
    settings.into_iter().collect()
}

fn render(id: &str, settings: &Settings) -> String {
    let lines = settings.iter().map(|(name, value)| format!("{name} = {}\n", value.replace('\n', "\n\t")));
    format!("[{id}]\n{}\n", lines.collect::<String>())
}
