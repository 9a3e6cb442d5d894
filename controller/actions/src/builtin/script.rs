//! Sends a script along with the call of the `script` module.

use ferrible_pycompat::shell;
use ferrible_value::{Error, Result};

use crate::uploads::{attachment, find_source, unless_skipped};
use crate::{Builtin, Context, Step};

pub(super) fn action() -> Builtin {
    Builtin::new("script", run)
}

fn run(context: &Context) -> Result<Step> {
    let mut call = context.call("script", context.args.clone())?;
    let line = context.arg(&["_raw_params", "cmd"]).map(|line| line.to_text()).unwrap_or_default();
    if let Some(name) = shell::split(&line).map_err(Error::new)?.first() {
        match find_source(context, name).and_then(|path| attachment(context, path)) {
            Ok(script) => call.attachments.push(script),
            Err(error) if context.arg(&["creates", "removes"]).is_some() => return unless_skipped(call, error),
            Err(error) => return Err(error),
        }
    }
    Ok(Step::Call(call))
}
