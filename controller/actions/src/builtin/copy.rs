//! Offers a file, a folder or text to the `copy` module, which takes what the host lacks.

use std::path::Path;
use std::sync::Arc;

use ferrible_protocol::tree::{self, Entry};
use ferrible_pycompat::text;
use ferrible_value::{Error, Result, Text, Value, json};

use crate::uploads::{Uploads, entry_of, find_source, flag};
use crate::{Builtin, Context, Step};

pub(super) fn action() -> Builtin {
    Builtin::new("copy", run)
}

fn run(context: &Context) -> Result<Step> {
    let given = |name| context.arg(&[name]).map(Value::to_text).filter(|text| !text.is_empty());
    let (mut uploads, mut args) = (Uploads::default(), context.args.clone());
    match (given("src"), context.arg(&["content"]), given("dest")) {
        (None, None, _) => return Ok(Step::failed("src (or content) is required")),
        (.., None) => return Ok(Step::failed("dest is required")),
        (Some(_), Some(_), _) => return Ok(Step::failed("src and content are mutually exclusive")),
        (None, Some(content), _) => {
            // As an attachment the content stays out of `invocation`, and so out of verbose output.
            for name in ["content", "src", "remote_src"] {
                args.remove(name);
            }
            uploads.add_bytes(Entry { mode: 0o600, ..Entry::default() }, bytes_of(content)?);
        }
        (Some(_), None, _) if flag(context, "remote_src", false)? => {
            args.remove("content");
            return context.call("copy", args).map(Step::Call);
        }
        (Some(src), None, _) => {
            let mut path = find_source(context, &src)?;
            if path.is_dir() {
                let only_content = src.ends_with('/') || src.ends_with("/.") || src == ".";
                let name = Path::new(path.file_name().filter(|_| !only_content).unwrap_or_default());
                let base = path.parent().filter(|_| name != Path::new("")).unwrap_or(&path);
                for entry in tree::walk(base, name, flag(context, "local_follow", true)?).map_err(Error::new)? {
                    let path = base.join(entry.path());
                    uploads.add(context, entry, path)?;
                }
                args.insert("_tree", true);
                if only_content {
                    path.push("");
                }
            } else {
                uploads.add(context, entry_of(&path)?, path.clone())?;
            }
            args.remove("content");
            args.insert("src", Text::from(path.as_path()));
        }
    }
    uploads.call(context, "copy", args)
}

fn bytes_of(content: &Value) -> Result<Arc<[u8]>> {
    Ok(match content {
        Value::Bytes(bytes) => bytes.clone(),
        Value::List(_) | Value::Map(_) => json::dump(content, &json::Style::default())?.as_bytes().into(),
        other => text::to_bytes(&other.to_text()).into(),
    })
}
