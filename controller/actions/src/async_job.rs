//! `async` and `poll`.

use std::time::{Duration, Instant};

use ferrible_payload::Call;
use ferrible_value::{ErrorKind, Map, Result, Value, map};

use crate::{Context, News};

/// Asking costs little, so a short job is not made to wait for a whole `poll`.
const FIRST_WAIT: Duration = Duration::from_millis(20);

pub(crate) fn run(context: &Context, call: Call, limit: Duration) -> Result<Map> {
    let launched = context.run(call)?;
    let poll = context.modes.poll;
    let Some(job) = launched.get("ansible_job_id").filter(|_| !poll.is_zero() && !launched.flag("failed")) else {
        return Ok(launched);
    };
    let ask = |mode: &str| {
        let call = Call::builtin("async_status", map! { "jid" => job, "mode" => mode });
        // Opened anew each time: the job may be one that cuts the connection.
        Ok(context.services.sessions.open(context.engine.remote_name(), &context.engine.target()?)?.run(call)?)
    };
    let started = Instant::now();
    let (mut wait, mut next_news) = (FIRST_WAIT, poll);
    loop {
        context.sleep(wait.min(poll))?;
        wait += wait.min(poll) / 2;
        let has_time = started.elapsed() < limit;
        let status: Result<Map> = ask("status");
        let status = match status {
            Err(error) if error.kind() == ErrorKind::Unreachable && has_time => continue,
            status => status?,
        };
        if ["finished", "failed", "skipped"].iter().any(|key| status.flag(key))
            && (has_time || !status.contains_key("child_pid"))
        {
            ask("cleanup")?;
            context.engine.report(News::AsyncFinished(status.clone()));
            return Ok(status);
        }
        if !has_time {
            let message = format!("async task did not complete within the requested time - {}s", limit.as_secs());
            let result = map! { "failed" => true, "msg" => message, "async_result" => Value::from(status) };
            context.engine.report(News::AsyncFinished(result.clone()));
            return Ok(result);
        }
        if started.elapsed() >= next_news {
            next_news += poll;
            context.engine.report(News::AsyncPolled(status));
        }
    }
}
