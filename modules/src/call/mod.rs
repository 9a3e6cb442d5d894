//! One call, in the child that the session forked for it.

mod detached;
mod python;
mod shipped;

use std::ffi::OsStr;
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use ferrible_protocol::{Blob, Frame, Kind, LARGE_BODY, Request, Wire};
use ferrible_sdk::link::Link;
use ferrible_sdk::pycompat::text::to_os;
use ferrible_sdk::{Definition, Map, Value};

use crate::sys;

/// The flag with which the core binary starts the extra one.
pub const HANDED_OVER: &str = "--handed-over";

pub struct Call<'a> {
    pub modules: &'a [Definition],
    pub id: u32,
    pub request: Request,
    /// To the session. An async job has none.
    pub socket: Option<UnixStream>,
    /// Not made until it is needed.
    pub temp_dir: PathBuf,
}

pub fn find<'a>(modules: &'a [Definition], name: &str) -> Option<&'a Definition> {
    modules.iter().find(|module| module.name == name || module.aliases.contains(&name))
}

pub fn parse_object(json: &[u8]) -> Option<Map> {
    match serde_json::from_slice(json) {
        Ok(Value::Object(object)) => Some(object),
        _ => None,
    }
}

impl Call<'_> {
    /// Runs the call, and tells the session how it ended.
    pub fn answer(mut self) {
        let outcome = self.set_environment().and_then(|()| match self.request.detached.take() {
            Some(job) => detached::start(&mut self, &job),
            None => self.run(None),
        });
        let frame = match outcome {
            Ok(result) if result.len() <= LARGE_BODY => Frame::new(Kind::Result, self.id, result),
            Ok(_) => {
                let message = format!("The module's result is over the limit of {} MiB.", LARGE_BODY >> 20);
                Frame::new(Kind::Failure, self.id, message)
            }
            Err(error) => Frame::new(Kind::Failure, self.id, error.to_string()),
        };
        let _ = self.socket.as_ref().map(|socket| frame.write(socket));
        // The process ends here, and the session must not see the socket close before it does.
        std::mem::forget(self);
    }

    /// The panic's message may hold a secret, so only its place is told.
    fn report_panics(&self) {
        let (Some(Ok(socket)), id) = (self.socket.as_ref().map(UnixStream::try_clone), self.id) else { return };
        std::panic::set_hook(Box::new(move |panic| {
            let place = panic.location().map(|place| format!(" at {place}")).unwrap_or_default();
            let _ = Frame::new(Kind::Panic, id, format!("The module panicked{place}.")).write(&socket);
        }));
    }

    fn set_environment(&self) -> io::Result<()> {
        for (name, value) in &self.request.environment {
            if name.is_empty() || name.contains(['=', '\0']) || value.contains('\0') {
                return Err(io::Error::other(format!("The environment variable {name:?} cannot be set.")));
            }
            sys::set_variable(&to_os(name), &to_os(value));
        }
        Ok(())
    }

    /// The result as JSON. `program` is the shipped program or the extra binary, if it is here already.
    fn run(&mut self, program: Option<PathBuf>) -> io::Result<Vec<u8>> {
        if self.request.module == ferrible_protocol::PYTHON {
            return self.run_python();
        }
        if self.request.shipped.is_none()
            && program.is_none()
            && let Some(module) = find(self.modules, &self.request.module)
        {
            let (result, link) = self.run_builtin(module)?;
            if !link.handed_over() || self.request.extra.is_none() {
                return Ok(result);
            }
        }
        let program = match program {
            Some(program) => program,
            None => self.fetch_program()?.ok_or_else(|| self.unknown_module())?,
        };
        match self.request.shipped.take() {
            Some(shipped) => shipped::run(shipped, &program, &self.temp_dir, self.socket.is_none()),
            None => self.hand_over(&program),
        }
    }

    fn unknown_module(&self) -> io::Error {
        io::Error::other(format!("There is no built-in module named {}.", self.request.module))
    }

    fn link_and_args(&self) -> io::Result<(&'static Link, Map)> {
        let session = self.socket.as_ref().map(UnixStream::try_clone).transpose()?.map(|socket| (socket, self.id));
        let link = Link::install(session, self.request.attachments.clone(), Some(self.temp_dir.clone()));
        Ok((link, parse_object(&self.request.args).ok_or_else(|| io::Error::other("The arguments nest too deeply."))?))
    }

    /// An async job has a folder and an interpreter to itself, since it outlives the session.
    fn run_python(&self) -> io::Result<Vec<u8>> {
        let (link, request) = self.link_and_args()?;
        let is_job = self.socket.is_none();
        let owner = if is_job { std::process::id() } else { std::os::unix::process::parent_id() };
        let output = python::run(&request, link, self.temp_dir.parent().unwrap_or(&self.temp_dir), owner)?;
        Ok(serde_json::to_vec(&if is_job { shipped::module_result(output) } else { output })?)
    }

    fn run_builtin(&self, module: &Definition) -> io::Result<(Vec<u8>, &'static Link)> {
        self.report_panics();
        let request = &self.request;
        let (link, mut args) = self.link_and_args()?;
        let settings: [(_, Value); 4] = [
            ("_ansible_check_mode", request.check_mode.into()),
            ("_ansible_diff", request.diff.into()),
            ("_ansible_no_log", request.no_log.into()),
            ("_ansible_verbosity", request.verbosity.into()),
        ];
        for (name, value) in settings {
            args.entry(name).or_insert(value);
        }
        let result = Value::Object(module.run(args));
        let json = serde_json::to_vec(&result)?;
        // Freeing a large result piece by piece would only delay the answer.
        std::mem::forget(result);
        Ok((json, link))
    }

    /// Asks the session for the program that the call names, if it names one.
    fn fetch_program(&self) -> io::Result<Option<PathBuf>> {
        let blob: Option<&Blob> = self.request.shipped.as_ref().map(|shipped| &shipped.blob);
        let (Some(blob), Some(socket)) = (blob.or(self.request.extra.as_ref()), &self.socket) else { return Ok(None) };
        Frame::new(Kind::Need, self.id, blob.encode()).write(socket)?;
        Ok(Some(OsStr::from_bytes(&Frame::read(socket)?.body).into()))
    }

    /// The extra binary gets the request and gives the result on its standard input, and the link is its output.
    fn hand_over(&self, extra: &Path) -> io::Result<Vec<u8>> {
        let (mut ours, theirs) = UnixStream::pair()?;
        let link = self.socket.as_ref().map(|socket| socket.as_fd().try_clone_to_owned()).transpose()?;
        let mut child = (Command::new(extra).arg(HANDED_OVER).arg(&self.temp_dir))
            .stdin(OwnedFd::from(theirs))
            .stdout(link.map_or_else(Stdio::null, Stdio::from))
            .spawn()
            .map_err(|error| io::Error::other(format!("Cannot start {}: {error}", extra.display())))?;
        let answer = Frame::new(Kind::Request, self.id, self.request.encode()).write(&ours).and_then(|()| {
            let mut result = Vec::new();
            ours.read_to_end(&mut result).map(|_| result)
        });
        match child.wait()? {
            status if status.success() => answer,
            status => Err(io::Error::other(format!("The module crashed ({status})."))),
        }
    }
}

/// The other side of `hand_over`.
pub fn take_over(modules: &[Definition], temp_dir: &Path) -> io::Result<ExitCode> {
    let (parent, link) = take_standard_streams()?;
    let mut parent = UnixStream::from(parent);
    let frame = Frame::read(&parent)?;
    // An async job's output is /dev/null.
    let socket = Some(UnixStream::from(link)).filter(|link| link.local_addr().is_ok());
    let call =
        Call { modules, id: frame.id, request: Request::decode(&frame.body)?, socket, temp_dir: temp_dir.into() };
    let module = find(modules, &call.request.module).ok_or_else(|| call.unknown_module())?;
    io::Write::write_all(&mut parent, &call.run_builtin(module)?.0)?;
    Ok(ExitCode::SUCCESS)
}

/// Moves standard input and output to where no command inherits them and nothing prints to them by accident.
pub fn take_standard_streams() -> io::Result<(OwnedFd, OwnedFd)> {
    let taken = (io::stdin().as_fd().try_clone_to_owned()?, io::stdout().as_fd().try_clone_to_owned()?);
    let null = std::fs::OpenOptions::new().read(true).write(true).open("/dev/null")?;
    nix::unistd::dup2_stdin(&null)?;
    nix::unistd::dup2_stdout(&null)?;
    nix::unistd::dup2_stderr(&null)?;
    Ok(taken)
}
