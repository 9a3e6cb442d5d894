//! Offers the controller's archive to the `unarchive` module, unless it is on the host already.

use ferrible_value::{Result, Text};

use crate::uploads::{attachment, find_source, flag, unless_skipped};
use crate::{Builtin, Context, Step};

pub(super) fn action() -> Builtin {
    Builtin::new("unarchive", run)
}

fn run(context: &Context) -> Result<Step> {
    if context.arg(&["copy"]).is_some() && context.arg(&["remote_src"]).is_some() {
        return Ok(Step::failed("parameters are mutually exclusive: ('copy', 'remote_src')"));
    }
    let (Some(src), Some(_)) = (context.arg(&["src"]), context.arg(&["dest"])) else {
        return Ok(Step::failed("src (or content) and dest are required"));
    };
    let mut call = context.call("unarchive", context.args.clone())?;
    if flag(context, "copy", true)? && !flag(context, "remote_src", false)? {
        let found = find_source(context, &src.to_text()).and_then(|path| {
            call.args.insert("src", Text::from(path.as_path()));
            attachment(context, path)
        });
        match found {
            Ok(archive) => call.attachments.push(archive),
            // The archive isn't needed where it has been unpacked, which only the host can tell.
            Err(error) if context.arg(&["creates"]).is_some() => return unless_skipped(call, error),
            Err(error) => return Err(error),
        }
    }
    Ok(Step::Call(call))
}
