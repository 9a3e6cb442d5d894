//! Runs a Python module, through an interpreter that stays warm for as long as the session lasts.
//!
//! The call names the source files that the module needs. Those that the session doesn't have yet are pulled as
//! attachments, so each crosses the network once.

use std::collections::hash_map::DefaultHasher;
use std::fs::{self, File};
use std::hash::{Hash, Hasher};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::{UnixListener, UnixStream};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use ferrible_sdk::command::find_bin;
use ferrible_sdk::link::Link;
use ferrible_sdk::pycompat::text::to_os;
use ferrible_sdk::{Map, Value, json};

use crate::folder::make_private;

const SERVER: &str = include_str!("python.py");

/// Python reads these as it starts, so a task that sets one gets an interpreter of its own.
const READ_AT_START: [&str; 9] = ["PYTHON", "LD_", "LANG", "LC_", "HOME", "TMP", "TEMP", "TZ", "VIRTUAL_ENV"];

/// Gives `rc`, `stdout` and `stderr`. `home` is a private folder that lasts as long as the process `owner`.
pub fn run(request: &Map, link: &Link, home: &Path, owner: u32) -> io::Result<Value> {
    let list = |key: &str| request.get(key).and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
    let Some(interpreter) = list("interpreters").iter().find_map(locate) else {
        let tried = list("interpreters").iter().filter_map(|words| words[0].as_str()).collect::<Vec<_>>().join(", ");
        return Err(io::Error::other(format!(
            "This module needs Python on the host, and none of these was found: {tried}."
        )));
    };
    let home = home.join("python");
    make_private(&home)?;
    let lock = File::open(&home)?;
    lock.lock()?;
    install(list("files"), link, &home)?;
    let name = server_name(&interpreter);
    let mut server =
        in_folder(&home, || UnixStream::connect(&name).or_else(|_| start(&interpreter, &home, &name, owner)))?;
    drop(lock);

    let text = |key: &str| to_os(request.get(key).and_then(Value::as_str).unwrap_or_default()).into_owned();
    let mut parts = vec![text("module"), text("args"), std::env::current_dir().unwrap_or_else(|_| "/".into()).into()];
    parts.extend(std::env::vars_os().map(|(name, value)| [name, value].join("=".as_ref())));
    let call: Vec<_> = parts.iter().flat_map(|part| [part.as_encoded_bytes(), b"\0"]).collect();
    let mut answer = Vec::new();
    let exchanged = server.write_all(&call.concat()).and_then(|()| server.shutdown(Shutdown::Write));
    let answer = exchanged.and_then(|()| server.read_to_end(&mut answer)).ok().and_then(|_| read_answer(&answer));
    // No answer means that the interpreter itself has failed, as one that is too old does.
    let last_words = || fs::read_to_string(home.join(format!("{name}.log"))).unwrap_or_default();
    Ok(answer.unwrap_or_else(|| json!({"rc": 1, "stdout": "", "stderr": last_words()})))
}

fn read_answer(answer: &[u8]) -> Option<Value> {
    let (line, output) = answer.split_at(answer.iter().position(|&byte| byte == b'\n')? + 1);
    let (rc, length) = str::from_utf8(line).ok()?.trim_end().split_once(' ')?;
    let (stdout, stderr) = output.split_at_checked(length.parse().ok()?)?;
    let [stdout, stderr] = [stdout, stderr].map(String::from_utf8_lossy);
    Some(json!({"rc": rc.parse::<i32>().ok()?, "stdout": stdout, "stderr": stderr}))
}

/// An interpreter's words, with the program's full path, if the host has it.
fn locate(words: &Value) -> Option<Vec<PathBuf>> {
    let mut words: Vec<PathBuf> = words.as_array()?.iter().filter_map(Value::as_str).map(Into::into).collect();
    let program = words.first_mut()?;
    *program =
        if program.is_absolute() { program.is_file().then(|| program.clone()) } else { find_bin(program.to_str()?) }?;
    Some(words)
}

fn server_name(interpreter: &[PathBuf]) -> String {
    let mut hasher = DefaultHasher::new();
    let installed = interpreter.first().and_then(|program| program.metadata().and_then(|about| about.modified()).ok());
    let is_read = |name: &std::ffi::OsStr| {
        READ_AT_START.iter().any(|prefix| name.as_encoded_bytes().starts_with(prefix.as_bytes()))
    };
    (interpreter, installed, std::env::vars_os().filter(|(name, _)| is_read(name)).collect::<Vec<_>>())
        .hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// A socket's path may only be about a hundred bytes long, so sockets are named from inside their folder.
fn in_folder<T>(folder: &Path, work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    let before = std::env::current_dir().unwrap_or_else(|_| "/".into());
    std::env::set_current_dir(folder)?;
    let outcome = work();
    // After `become`, the folder that the session began in may be closed to this user.
    std::env::set_current_dir(before).or_else(|_| std::env::set_current_dir("/")).and(outcome)
}

/// The socket listens before Python starts, so there is nothing to wait for.
fn start(interpreter: &[PathBuf], home: &Path, name: &str, owner: u32) -> io::Result<UnixStream> {
    let _ = fs::remove_file(name);
    let listener = UnixListener::bind(name)?;
    let caller = UnixStream::connect(name)?;
    let script = home.join(format!("{name}.py"));
    fs::write(&script, SERVER)?;
    let (program, options) = interpreter.split_first().ok_or(io::ErrorKind::NotFound)?;
    let mut command = Command::new(program);
    command.args(options).arg(script).arg(home.join("lib")).arg(owner.to_string()).current_dir("/").process_group(0);
    command.stdin(OwnedFd::from(listener)).stdout(Stdio::null()).stderr(File::create(format!("{name}.log"))?);
    command.spawn().map_err(|error| io::Error::other(format!("Cannot start {}: {error}", program.display())))?;
    Ok(caller)
}

/// Each of `files` is a name and a hash, for the attachment at its position.
fn install(files: &[Value], link: &Link, home: &Path) -> io::Result<()> {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let receipt = |index: usize| home.join(text(&files[index][0]).replace('/', "."));
    let is_missing = |index: &usize| fs::read_to_string(receipt(*index)).ok() != Some(text(&files[*index][1]));
    let missing: Vec<usize> = (0..files.len()).filter(is_missing).collect();
    let mut pull = link.pull(&missing)?;
    for index in missing {
        unpack(BufReader::new(flate2::bufread::DeflateDecoder::new(pull.next_file()?)), &home.join("lib"))?;
        fs::write(receipt(index), text(&files[index][1]))?;
    }
    Ok(())
}

/// A bundle is paths and sources in turn, each ended by a NUL.
fn unpack(bundle: impl BufRead, library: &Path) -> io::Result<()> {
    let mut parts = bundle.split(0);
    while let (Some(path), Some(source)) = (parts.next(), parts.next()) {
        let path = library.join(&*String::from_utf8_lossy(&path?));
        let folder = path.parent().unwrap_or(library);
        if !folder.exists() {
            fs::create_dir_all(folder)?;
            for package in folder.ancestors().take_while(|package| *package != library) {
                File::options().append(true).create(true).open(package.join("__init__.py"))?;
            }
        } else if path.exists() {
            // Python would trust code that it compiled within the same second.
            let _ = fs::remove_dir_all(folder.join("__pycache__"));
        }
        fs::write(path, source?)?;
    }
    Ok(())
}
