//! The warm Python process on the controller, and the workers that it forks.

use std::io::{BufRead, BufReader, IoSlice, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::{Child, Command};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use ferrible_value::{Error, ErrorKind, Map, Result, Value, json, map, notice};
use nix::sys::socket::{ControlMessage, MsgFlags, sendmsg};
use parking_lot::{Condvar, Mutex};

const GLUE: &[(&str, &str)] = &[
    ("ferrible_actions", include_str!("../../glue/ferrible_actions.py")),
    ("ferrible_variables", include_str!("../../glue/ferrible_variables.py")),
    ("ferrible_callbacks", include_str!("../../glue/ferrible_callbacks.py")),
    ("ferrible_inventory", include_str!("../../glue/ferrible_inventory.py")),
    ("ferrible_wire", include_str!("../../glue/ferrible_wire.py")),
    ("ferrible_server", include_str!("../../glue/ferrible_server.py")),
    ("ferrible_plain", include_str!("../../glue/ferrible_plain.py")),
    ("ferrible_hosted", include_str!("../../glue/ferrible_hosted.py")),
];

/// Makes the glue importable from the first message, so that nothing is written to disk. The working folder is taken
/// off the path, since it holds the user's files.
const BOOTSTRAP: &str = "\
import sys
sys.path[:] = filter(None, sys.path)
import json, importlib.machinery as machinery
start = json.loads(sys.stdin.buffer.readline())
class Glue:
    def find_spec(name, *_): return machinery.ModuleSpec(name, Glue) if name in start['glue'] else None
    def create_module(spec): pass
    def exec_module(module): exec(compile(start['glue'][module.__name__], module.__name__, 'exec'), vars(module))
sys.meta_path.append(Glue)
import ferrible_server
ferrible_server.main(start['settings'])";

/// How long a call waits for a busy worker before another is forked. Quick calls thus share a worker for each core,
/// while slow ones, such as lookups that wait on a network, get one each.
const PATIENCE: Duration = Duration::from_millis(100);

pub(super) struct Helper {
    process: Child,
    control: Mutex<Connection>,
    idle: Mutex<Vec<Connection>>,
    returned: Condvar,
    forked: AtomicUsize,
    cores: usize,
}

/// Answers what a worker asks while it works.
pub(super) type Questions<'a> = &'a dyn Fn(&Map) -> Result<Value>;

impl Helper {
    pub fn start(mut python: Command, settings: Map) -> Result<Helper> {
        let (ours, theirs) = UnixStream::pair().map_err(lost)?;
        let name = python.get_program().to_string_lossy().into_owned();
        notice::verbose(1, format_args!("Starting {name} for Python plugins"));
        let process = python.args(["-c", BOOTSTRAP]).stdin(OwnedFd::from(theirs)).spawn();
        // The command holds the other end open, which would hide the helper's death.
        drop(python);
        let process = process.map_err(|error| Error::new(format_args!("Could not start {name}: {error}")))?;
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let (idle, returned, forked) = Default::default();
        let helper =
            Helper { process, control: Mutex::new(Connection(BufReader::new(ours))), idle, returned, forked, cores };
        let start = map! { "glue" => GLUE.iter().copied().collect::<Map>(), "settings" => settings };
        let ready = helper.control.lock().exchange(start, &|_| Ok(Value::None)).flatten();
        ready.map_err(|error| error.context(format_args!("{name} could not get ready for Python plugins")))?;
        Ok(helper)
    }

    /// No lock is held meanwhile, so the answer to a question may need another call.
    pub fn call(&self, request: Map, questions: Questions) -> Result<Value> {
        let mut worker = self.worker()?;
        let answer = worker.exchange(request, questions)?;
        self.idle.lock().push(worker);
        self.returned.notify_one();
        answer
    }

    /// For a request that loads code. The helper serves it itself, so that each worker needn't load it again.
    pub fn load(&self, request: Map, questions: Questions) -> Result<Value> {
        let mut control = self.control.lock();
        control.0.get_mut().write_all(b"?").map_err(lost)?;
        let answer = control.exchange(request, questions)?;
        let outdated = std::mem::take(&mut *self.idle.lock());
        self.forked.fetch_sub(outdated.len(), Relaxed);
        answer
    }

    fn worker(&self) -> Result<Connection> {
        let mut idle = self.idle.lock();
        let forked = self.forked.load(Relaxed);
        if forked >= self.cores {
            self.returned.wait_while_for(&mut idle, |idle| idle.is_empty(), PATIENCE);
        }
        if let Some(worker) = idle.pop() {
            return Ok(worker);
        }
        self.forked.fetch_add(1, Relaxed);
        drop(idle);
        let (ours, theirs) = UnixStream::pair().map_err(lost)?;
        let (control, passed) = (self.control.lock(), [theirs.as_raw_fd()]);
        let rights = [ControlMessage::ScmRights(&passed)];
        sendmsg::<()>(control.0.get_ref().as_raw_fd(), &[IoSlice::new(b"+")], &rights, MsgFlags::empty(), None)
            .map_err(lost)?;
        Ok(Connection(BufReader::new(ours)))
    }
}

/// Otherwise the helper and its workers end with this process, when their connections close.
impl Drop for Helper {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

struct Connection(BufReader<UnixStream>);

impl Connection {
    /// The outer error is the connection's, and the inner one the request's.
    fn exchange(&mut self, mut message: Map, questions: Questions) -> Result<Result<Value>> {
        loop {
            let mut line = json::dump(&message.into(), &json::Style::default())? + "\n";
            self.0.get_mut().write_all(line.as_bytes()).map_err(lost)?;
            line.clear();
            if self.0.read_line(&mut line).map_err(lost)? == 0 {
                return Err(lost("it ended"));
            }
            let reply = json::parse(&line)?.as_map().cloned().unwrap_or_default();
            if !reply.contains_key("ask") {
                return Ok(reply.get("value").cloned().ok_or_else(|| failure(&reply)));
            }
            message = questions(&reply)
                .map_or_else(|error| map! { "error" => error.to_string() }, |value| map! { "value" => value });
        }
    }
}

fn lost(reason: impl std::fmt::Display) -> Error {
    Error::new(format_args!("Lost the Python helper: {reason}"))
}

fn failure(reply: &Map) -> Error {
    let field = |name| reply.text(name).cloned().unwrap_or_default();
    notice::verbose(3, field("traceback"));
    // ansible-core's own errors already say which plugin failed.
    let kind = match field("type").as_str() {
        name if name.contains("Undefined") => ErrorKind::Undefined,
        name if name.starts_with("AnsibleTemplate") => ErrorKind::Template,
        _ => ErrorKind::General,
    };
    Error::of(kind, field("error"))
}
