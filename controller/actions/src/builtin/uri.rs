//! Attaches the controller's files that a request is to send.

use ferrible_value::{Result, Value};

use crate::uploads::{attachment, find_source, flag};
use crate::{Builtin, Context, Step};

pub(super) fn action() -> Builtin {
    Builtin::new("uri", run).supports_async()
}

fn run(context: &Context) -> Result<Step> {
    let mut call = context.call("uri", context.args.clone())?;
    if !context.modes.check_mode && !flag(context, "remote_src", false)? {
        for name in files(context) {
            call.attachments.push(attachment(context, find_source(context, name)?)?);
        }
    }
    Ok(Step::Call(call))
}

/// In the order in which the module takes them.
fn files<'a>(context: &Context<'a>) -> Vec<&'a str> {
    let text = |value: Option<&'a Value>| value.and_then(Value::as_str).filter(|text| !text.is_empty());
    match (text(context.arg(&["src"])), text(context.arg(&["body_format"])), context.arg(&["body"])) {
        (Some(src), ..) => vec![src],
        (_, Some("form-multipart"), Some(Value::Map(fields))) => {
            let parts = fields.values().filter_map(Value::as_map).filter(|part| text(part.get("content")).is_none());
            parts.filter_map(|part| text(part.get("filename"))).collect()
        }
        _ => Vec::new(),
    }
}
