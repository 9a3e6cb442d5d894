//! Async jobs. They outlive the session, and leave their result in a file of Ansible's format.

use std::io;
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use ferrible_protocol::{Detached, PollFlags, random_name, ready};
use ferrible_sdk::{Value, json};
use nix::sys::signal::{Signal, killpg};
use nix::sys::wait::{WaitStatus, waitpid};

use super::Call;
use crate::folder::{Folder, expand, make_private, write_whole};
use crate::sys;

pub fn start(call: &mut Call, job: &Detached) -> io::Result<Vec<u8>> {
    let number = u64::from_str_radix(&random_name()?, 16).unwrap_or_default() % 1_000_000_000_000;
    let id = format!("j{number}.{}", std::process::id());
    let records = expand(&job.folder);
    let record = records.join(&id);
    let mut started = json!({"started": true, "finished": false, "ansible_job_id": id});
    let program = call.fetch_program()?;
    (make_private(&records).and_then(|()| write_record(&record, &started)))
        .map_err(|error| io::Error::other(format!("could not create: {}: {error}", records.display())))?;

    // The session's folder goes when the session does, so the job gets one beside it.
    let folder = Folder::create_under(call.temp_dir.ancestors().nth(2).unwrap_or(Path::new("/tmp")))?;
    let supervisor = program.map(|program| take_along(&program, &folder)).transpose().and_then(|program| {
        sys::fork(|| {
            (call.socket, call.temp_dir) = (None, folder.path.join("tmp"));
            if let Err(error) = supervise(call, program, &record, Duration::from_secs(job.limit)) {
                let _ = write_record(&record, &json!({"failed": true, "msg": error.to_string()}));
            }
            folder.remove();
        })
    });
    supervisor.inspect_err(|_| folder.remove())?;
    started["results_file"] = record.to_string_lossy().into();
    started["changed"] = true.into();
    Ok(serde_json::to_vec(&started)?)
}

fn take_along(program: &Path, folder: &Folder) -> io::Result<PathBuf> {
    let place = folder.path.join("program");
    make_private(&place)?;
    let copy = place.join(program.file_name().unwrap_or_default());
    std::fs::copy(program, &copy).map(|_| copy)
}

fn write_record(record: &Path, content: &Value) -> io::Result<()> {
    write_whole(record, &mut serde_json::to_vec(content)?.as_slice(), 0o600, false)
}

fn supervise(call: &mut Call, program: Option<PathBuf>, record: &Path, limit: Duration) -> io::Result<()> {
    // Only the worker holds the writing end, so the pipe ends when it does.
    let (watch, held) = io::pipe()?;
    let worker = sys::fork(|| {
        let result = call.run(program);
        if let Err(error) = result.and_then(|result| write_whole(record, &mut result.as_slice(), 0o600, false)) {
            let _ = write_record(record, &json!({"failed": true, "msg": error.to_string()}));
        }
    })?;
    drop(held);
    let started = Instant::now();
    while ready(&[(watch.as_fd(), PollFlags::POLLIN)], limit.saturating_sub(started.elapsed()))?[0].is_empty() {
        if started.elapsed() >= limit {
            killpg(worker, Signal::SIGKILL)?;
            waitpid(worker, None)?;
            return write_record(
                record,
                &json!({"msg": "Timeout exceeded", "failed": true, "child_pid": worker.as_raw()}),
            );
        }
    }
    match waitpid(worker, None)? {
        WaitStatus::Exited(_, 0) => Ok(()),
        status => Err(io::Error::other(crate::session::describe_crash(status))),
    }
}
