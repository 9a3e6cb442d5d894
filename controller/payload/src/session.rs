//! A caller's hold on a host's session.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use ferrible_protocol::{self as protocol, Detached, Escalation, Frame, Kind, LARGE_BODY, Request, Wire};
use ferrible_pycompat::text::from_bytes;
use ferrible_value::{Map, Value, json};
use parking_lot::Mutex;

use crate::connection::{Pending, Supply};
use crate::mailbox::{Demand, Mailbox};
use crate::sessions::Lease;
use crate::upload::Upload;
use crate::{Attachment, Call, Failure, Input, Payloads, Program, Shipped};

/// An attachment rides with the request up to this size, while the request stays under the next. Beyond that, sending
/// what an unchanged host will not read costs more than a round trip saves.
const INLINE_FILE: u64 = 32 << 10;
const INLINE_TOTAL: u64 = 128 << 10;

/// Its calls run one after another, in the order they were sent. Calls through other `Session`s run beside them.
/// Dropping it cancels those that have not ended.
pub struct Session {
    pub(crate) lease: Arc<Lease>,
    pub(crate) payloads: &'static Payloads,
    pub(crate) lane: u64,
    pub(crate) escalation: Option<Escalation>,
    pub(crate) async_dir: String,
    pub(crate) mailbox: Arc<Mailbox>,
    pub(crate) calls: Mutex<Calls>,
}

#[derive(Default)]
pub(crate) struct Calls {
    attachments: HashMap<u32, Vec<Attachment>>,
    upload: Upload,
}

#[derive(Debug)]
#[must_use]
pub struct Ticket {
    id: u32,
    timeout: Option<Duration>,
}

/// What shows that a call is under way.
pub enum Sign {
    /// From the command that the module runs.
    Line(String),
    /// Bytes of the attachments that the module has asked for.
    Sent { done: u64, total: u64 },
}

impl Session {
    /// The Rust target of the host, for which a user's module has to be built.
    pub fn target(&self) -> &'static str {
        self.lease.connection.platform.target
    }

    pub fn run(&self, call: Call) -> Result<Map, Failure> {
        self.wait(self.send(call), &mut |_| {})
    }

    /// Never waits for the host.
    pub fn send(&self, call: Call) -> Ticket {
        let connection = &self.lease.connection;
        let id = match self.request(&call) {
            Ok((request, supply)) => {
                let (mailbox, attachments) = (Arc::clone(&self.mailbox), call.attachments.len());
                let id = connection.register(Pending { mailbox, attachments, download: call.download, supply });
                self.calls.lock().attachments.insert(id, call.attachments);
                connection.send(Frame::new(Kind::Request, id, request));
                id
            }
            Err(failure) => {
                let id = connection.new_id();
                self.mailbox.post(|mail| mail.outcomes.insert(id, Err(failure)));
                id
            }
        };
        Ticket { id, timeout: call.timeout }
    }

    /// The module's result, in which no text is trusted. Attachments are streamed while this waits.
    pub fn wait(&self, ticket: Ticket, progress: &mut dyn FnMut(Sign)) -> Result<Map, Failure> {
        let frame = loop {
            let mut mail = self.mailbox.mail.lock();
            self.mailbox.changed.wait_while(&mut mail, |mail| {
                mail.progress.is_empty() && mail.demand.is_empty() && !mail.outcomes.contains_key(&ticket.id)
            });
            let (lines, outcome) = (std::mem::take(&mut mail.progress), mail.outcomes.remove(&ticket.id));
            let fresh = Demand { call: mail.demand.call, ..Demand::default() };
            let demand = std::mem::replace(&mut mail.demand, fresh);
            drop(mail);
            lines.into_iter().for_each(|line| progress(Sign::Line(line)));
            let mut calls = self.calls.lock();
            if outcome.is_some() {
                calls.attachments.remove(&ticket.id);
            }
            self.supply(&mut calls, demand);
            calls.upload.news().into_iter().for_each(&mut *progress);
            if let Some(outcome) = outcome {
                break outcome?;
            }
        };
        match frame.kind {
            Kind::Result => match json::parse(&from_bytes(&frame.body)) {
                Ok(Value::Map(result)) => Ok(result),
                Ok(_) => Err(Failure::failed("The module's result is not a JSON object.")),
                Err(error) => Err(Failure::Failed(format!("The module's result is not valid JSON: {error}"))),
            },
            Kind::TimedOut => Err(Failure::TimedOut(ticket.timeout.unwrap_or_default())),
            _ => Err(Failure::Failed(frame.text())),
        }
    }

    fn supply(&self, calls: &mut Calls, demand: Demand) {
        let Some(attachments) = calls.attachments.get(&demand.call).filter(|_| !demand.is_empty()) else { return };
        calls.upload.note(demand, attachments);
        while let Some(frame) = calls.upload.next_frame() {
            self.lease.connection.wait_for_room();
            self.lease.connection.send(frame);
        }
    }

    fn request(&self, call: &Call) -> Result<(Vec<u8>, Option<Supply>), Failure> {
        let seconds = |limit: Option<Duration>| limit.map(|limit| limit.as_secs()).filter(|&seconds| seconds > 0);
        let mut request = Request {
            lane: self.lane,
            escalation: self.escalation.clone(),
            timeout: seconds(call.timeout),
            check_mode: call.check_mode,
            diff: call.diff,
            no_log: call.no_log,
            verbosity: call.verbosity.into(),
            environment: call.environment.clone(),
            attachments: describe_attachments(call)?,
            detached: seconds(call.async_limit).map(|limit| Detached { limit, folder: self.async_dir.clone() }),
            ..Request::default()
        };
        let supply = match &call.program {
            Program::Builtin(name) => {
                let unknown = || Failure::Failed(format!("The module {name} is not built into this ferrible."));
                let module = self.payloads.find(name).ok_or_else(unknown)?;
                let mut args = call.args.clone();
                if module.name == "async_status" {
                    args.set_default("_async_dir", self.async_dir.as_str());
                }
                request.module = module.name.to_owned();
                request.args = to_json(&args)?;
                request.extra = module.extra.then(|| self.lease.connection.platform.extra.blob());
                module.extra.then_some(Supply::Extra)
            }
            Program::Python => {
                request.module = protocol::PYTHON.to_owned();
                request.args = to_json(&call.args)?;
                None
            }
            Program::Shipped(shipped) => {
                request.shipped = Some(describe_shipped(shipped, call)?);
                Some(Supply::Artifact(Arc::clone(&shipped.file)))
            }
        };
        let body = request.encode();
        within_limit("The task's arguments are", body.len())?;
        Ok((body, supply))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let mut unfinished: Vec<_> = self.calls.get_mut().attachments.keys().copied().collect();
        // Last first, or each cancel would let the next call start.
        unfinished.sort_unstable();
        unfinished.into_iter().rev().for_each(|id| self.lease.connection.cancel(id));
    }
}

fn describe_attachments(call: &Call) -> Result<Vec<protocol::Attachment>, Failure> {
    // An async job outlives the connection, so it takes everything along.
    let (each, mut room) = match call.async_limit {
        Some(_) => (LARGE_BODY as u64, LARGE_BODY as u64),
        None => (INLINE_FILE, INLINE_TOTAL),
    };
    let describe = |attachment: &Attachment| {
        let waits = matches!(attachment, Attachment::OnDemand(_)) && call.async_limit.is_none();
        let described = attachment.describe(if waits { 0 } else { each.min(room) }).map_err(Failure::failed)?;
        room = room.saturating_sub(if described.inline.is_some() { described.size } else { 0 });
        Ok(described)
    };
    call.attachments.iter().map(describe).collect()
}

fn describe_shipped(shipped: &Shipped, call: &Call) -> Result<protocol::Shipped, Failure> {
    within_limit("The program to ship is", shipped.file.size() + (1 << 20))?;
    let (args_file, stdin) = match &shipped.input {
        Input::Nothing => (None, None),
        Input::File(content) => (Some(content.clone()), None),
        Input::Stdin(content) => (None, Some(content.clone())),
        Input::JsonFile => {
            let mut args = call.args.clone();
            args.set_default("_ansible_check_mode", call.check_mode);
            args.set_default("_ansible_diff", call.diff);
            args.set_default("_ansible_no_log", call.no_log);
            args.set_default("_ansible_verbosity", i64::from(call.verbosity));
            (Some(to_json(&args)?), None)
        }
    };
    let (interpreter, arguments) = (shipped.interpreter.clone(), shipped.arguments.clone());
    Ok(protocol::Shipped { blob: shipped.file.blob.clone(), interpreter, arguments, args_file, stdin })
}

fn to_json(args: &Map) -> Result<Vec<u8>, Failure> {
    serde_json::to_vec(args).map_err(|error| Failure::Failed(format!("Cannot send the task's arguments: {error}")))
}

fn within_limit(subject: &str, size: usize) -> Result<(), Failure> {
    if size > LARGE_BODY {
        return Err(Failure::Failed(format!("{subject} over the limit of {} MiB.", LARGE_BODY >> 20)));
    }
    Ok(())
}
