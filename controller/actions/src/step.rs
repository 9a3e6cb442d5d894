//! What an action gives, and a call that is on its way.

use std::rc::Rc;

use ferrible_payload::{Call, Session, Ticket};
use ferrible_transport::Target;
use ferrible_value::{Map, Result, map};

use crate::{Context, News, async_job};

type Then = Box<dyn FnOnce(Map) -> Result<Map>>;

pub enum Step {
    Done(Map),
    /// The module's result is the task's. A loop sends such calls ahead, without waiting for each.
    Call(Call),
    /// The same, with the result passed through a function.
    CallThen(Call, Then),
}

impl Step {
    /// A failure that the action itself finds. Unlike an `Err`, its message is the task's, word for word.
    pub fn failed(message: impl std::fmt::Display) -> Step {
        Step::Done(map! { "failed" => true, "msg" => message.to_string() })
    }
}

/// A session, and whom it reaches. Calls on one line run in the order they were sent.
pub struct Line {
    pub target: Target,
    pub session: Session,
}

pub struct Sent {
    pub line: Rc<Line>,
    ticket: Ticket,
    then: Option<Then>,
}

impl Sent {
    pub fn wait(self, report: &dyn Fn(News)) -> Result<Map> {
        let result = self.line.session.wait(self.ticket, &mut |sign| report(sign.into()))?;
        match self.then {
            Some(then) => then(result),
            None => Ok(result),
        }
    }
}

impl Context<'_> {
    /// Sends the step's call, if it has one. `earlier` is the line that the loop's earlier items are waiting on.
    pub fn start(
        &self,
        step: Step,
        earlier: Option<&Rc<Line>>,
        may_send: &dyn Fn() -> Result<()>,
    ) -> Result<Result<Sent, Map>> {
        let (mut call, then) = match step {
            Step::Done(result) => return Ok(Err(result)),
            Step::Call(call) => (call, None),
            Step::CallThen(call, then) => (call, Some(then)),
        };
        let line = match earlier {
            Some(line) if line.target == self.engine.target()? => line.clone(),
            _ => self.line()?,
        };
        may_send()?;
        if let Some(limit) = self.modes.async_limit {
            call.async_limit = Some(limit);
            return async_job::run(self, call, limit).map(Err);
        }
        Ok(Ok(Sent { ticket: line.session.send(call), line, then }))
    }

    /// Takes a step to its end, for an action that builds on another.
    pub fn finish(&self, step: Step) -> Result<Map> {
        match step {
            Step::Done(result) => Ok(result),
            Step::Call(call) => self.run(call),
            Step::CallThen(call, then) => then(self.run(call)?),
        }
    }
}
