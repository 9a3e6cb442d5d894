mod connections;

use std::io::Read;
use std::net::{TcpStream, ToSocketAddrs};
use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, thread};

use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::regex::{Flags, Regex};
use ferrible_sdk::pycompat::text;

const FIRST_PAUSE: Duration = Duration::from_millis(50);
/// How much of what a port sends is searched at a time.
const WINDOW: usize = 1 << 20;

/// Wait for a port to open, close or drain, for a file to appear or go, or for some text in either.
///
/// With neither `port` nor `path`, it sleeps for `timeout` seconds.
///
/// # Examples
///
/// ```yaml
/// - wait_for: {port: 5432, timeout: 60}
/// - wait_for: {path: /var/log/app.log, search_regex: 'listening on (\d+)'}
/// ```
///
/// # Returns
///
/// - `elapsed` (int): Whole seconds waited.
/// - `match_groups` (list): The groups of `search_regex`, when it was found in a file.
/// - `match_groupdict` (dict): Its named groups.
#[derive(Args)]
struct WaitFor {
    /// The name or address of the machine with the port.
    #[arg(default = "127.0.0.1")]
    host: String,
    /// The TCP port to watch.
    port: Option<u16>,
    /// The file to watch.
    path: Option<PathBuf>,
    /// `started` and `present` wait for the port or file to be there, `stopped` and `absent` for it to be gone, and
    /// `drained` for the port to have no connections.
    #[arg(default = "started")]
    state: State,
    /// A regular expression to find in the file, or in what the port sends. `^` and `$` match at each line.
    /// It has no effect on waiting for something to be gone.
    search_regex: Option<String>,
    /// How many seconds to wait in all.
    #[arg(default = 300)]
    timeout: u32,
    /// How many seconds one attempt to connect may take.
    #[arg(default = 5)]
    connect_timeout: u32,
    /// How many seconds to wait before the first look.
    #[arg(default = 0)]
    delay: u32,
    /// Seconds between looks. If this is not set, the first few come sooner.
    #[arg(default = 1)]
    sleep: u32,
    /// The TCP states that keep a port from being drained.
    #[arg(default = ["ESTABLISHED", "FIN_WAIT1", "FIN_WAIT2", "SYN_RECV", "SYN_SENT", "TIME_WAIT"])]
    active_connection_states: Vec<String>,
    /// Machines whose connections don't keep a port from being drained.
    exclude_hosts: Option<Vec<String>>,
    /// The message to fail with when time runs out.
    msg: Option<String>,
}

#[derive(Choices, Clone, Copy, PartialEq)]
enum State {
    Absent,
    Drained,
    Present,
    Started,
    Stopped,
}

pub fn definition() -> Definition {
    Definition::new("wait_for", run)
}

fn run(module: &Module, args: WaitFor) -> Outcome {
    let started = Instant::now();
    wait(module, args, started).set("elapsed", started.elapsed().as_secs())
}

fn wait(module: &Module, args: WaitFor, started: Instant) -> Outcome {
    let (port, path) =
        (args.port.filter(|port| *port != 0), args.path.as_deref().filter(|path| *path != Path::new("")));
    match (port, path, args.state) {
        (Some(_), Some(_), _) => bail!("port and path parameter can not both be passed to wait_for"),
        (_, Some(_), State::Stopped | State::Drained) => {
            bail!("state={} should only be used for checking a port in the wait_for module", args.state)
        }
        (.., state) if args.exclude_hosts.is_some() && state != State::Drained => {
            bail!("exclude_hosts should only be with state=drained")
        }
        _ => {}
    }
    let regex = args
        .search_regex
        .as_ref()
        .map(|pattern| Regex::with_flags(pattern, Flags { multiline: true, ..Flags::default() }));
    let regex = regex.transpose().context("Invalid regular expression")?;
    let searched = args.search_regex.as_ref().map(|pattern| format!("search string {pattern} in "));
    let gone = matches!(args.state, State::Absent | State::Stopped);

    let longest_pause = seconds(args.sleep);
    let pause = if module.supplied("sleep") { longest_pause } else { FIRST_PAUSE };
    let clock = Clock { deadline: started + seconds(args.timeout), pause, longest_pause };
    thread::sleep(seconds(args.delay));
    let mut groups = Groups::default();
    let (arrived, awaited) = match (port, path) {
        (Some(port), _) if args.state == State::Drained => {
            let watch = connections::Watch::new(&args, port)?;
            (clock.until(|| Ok(!watch.any()?))?, format!("{}:{port} to drain", args.host))
        }
        (Some(port), _) if gone => {
            (clock.until(|| Ok(connect(&args, port, &clock).is_none()))?, format!("{}:{port} to stop.", args.host))
        }
        (Some(port), _) => {
            let answers =
                || connect(&args, port, &clock).map_or(Ok(false), |stream| sends(stream, regex.as_ref(), &clock));
            (clock.until(answers)?, format!("{}{}:{port}", searched.unwrap_or_default(), args.host))
        }
        (_, Some(path)) if gone => {
            (clock.until(|| Ok(!holds(path, None, &mut groups)?))?, format!("{} to be absent.", path.display()))
        }
        (_, Some(path)) => (
            clock.until(|| holds(path, regex.as_ref(), &mut groups))?,
            format!("{}{}", searched.as_deref().unwrap_or("file "), path.display()),
        ),
        (None, None) => {
            thread::sleep(seconds(args.timeout));
            (true, String::new())
        }
    };
    if !arrived {
        return Err(Error::new(args.msg.unwrap_or(format!("Timeout when waiting for {awaited}"))));
    }
    Ok(Report::new().with(json!({
        "state": args.state,
        "port": args.port,
        "path": path.map(text::from_os),
        "search_regex": args.search_regex,
        "match_groups": groups.numbered,
        "match_groupdict": groups.named,
    })))
}

fn seconds(count: u32) -> Duration {
    Duration::from_secs(count.into())
}

struct Clock {
    deadline: Instant,
    pause: Duration,
    longest_pause: Duration,
}

impl Clock {
    /// Whether `condition` came to hold in time.
    fn until(&self, mut condition: impl FnMut() -> Result<bool>) -> Result<bool> {
        let mut pause = self.pause;
        while !condition()? {
            thread::sleep(pause.min(self.left()));
            if Instant::now() >= self.deadline {
                return Ok(false);
            }
            pause = (pause * 2).min(self.longest_pause);
        }
        Ok(true)
    }

    /// Never zero, which sockets refuse as a timeout.
    fn left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now()).max(FIRST_PAUSE)
    }
}

fn connect(args: &WaitFor, port: u16, clock: &Clock) -> Option<TcpStream> {
    let timeout = seconds(args.connect_timeout.max(1)).min(clock.left().max(seconds(1)));
    (args.host.as_str(), port)
        .to_socket_addrs()
        .ok()?
        .find_map(|address| TcpStream::connect_timeout(&address, timeout).ok())
}

fn sends(mut stream: TcpStream, regex: Option<&Regex>, clock: &Clock) -> Result<bool> {
    let Some(regex) = regex else { return Ok(true) };
    let (mut received, mut buffer) = (Vec::new(), vec![0; 64 << 10]);
    while Instant::now() < clock.deadline {
        stream.set_read_timeout(Some(clock.left()))?;
        let Ok(count @ 1..) = stream.read(&mut buffer) else { break };
        received.drain(..received.len().saturating_sub(WINDOW));
        received.extend(&buffer[..count]);
        if regex.is_match(&text::from_bytes(&received))? {
            return Ok(true);
        }
    }
    Ok(false)
}

#[derive(Default)]
struct Groups {
    numbered: Vec<Value>,
    named: Map,
}

/// Whether the file exists, and has a match if one is asked for.
fn holds(path: &Path, regex: Option<&Regex>, groups: &mut Groups) -> Result<bool> {
    let exists = path.try_exists().with_context(|| format!("Failed to stat {}", path.display()))?;
    let Some(regex) = regex.filter(|_| exists) else { return Ok(exists) };
    let Ok(content) = fs::read(path) else { return Ok(false) };
    let content = text::from_bytes(&content);
    let Some(found) = regex.search(&content)? else { return Ok(false) };
    groups.numbered = found.groups().map(Value::from).collect();
    groups.named = regex.names().map(|(name, number)| (name.to_owned(), found.group(number).into())).collect();
    Ok(true)
}
