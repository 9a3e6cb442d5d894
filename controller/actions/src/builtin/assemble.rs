//! Sends the controller's fragments to the `assemble` module, unless they are on the host already.

use ferrible_pycompat::regex::Regex;
use ferrible_pycompat::text;
use ferrible_value::{Error, Result, Text, paths};

use crate::uploads::{Uploads, entry_of, find_source, flag};
use crate::{Builtin, Context, Step};

pub(super) fn action() -> Builtin {
    Builtin::new("assemble", run)
}

fn run(context: &Context) -> Result<Step> {
    let mut args = context.args.clone();
    let (Some(src), false) = (context.arg(&["src"]), flag(context, "remote_src", true)?) else {
        return context.call("assemble", args).map(Step::Call);
    };
    let folder = find_source(context, &src.to_text())?;
    if !folder.is_dir() {
        return Ok(Step::failed(format!("Source ({}) is not a directory", folder.display())));
    }
    let regex =
        context.arg(&["regexp"]).map(|pattern| Regex::new(&pattern.to_text())).transpose().map_err(Error::new)?;
    let ignore_hidden = flag(context, "ignore_hidden", false)?;
    let mut listed = paths::list(&folder)?;
    listed.sort();

    let mut uploads = Uploads::default();
    for path in listed.into_iter().filter(|path| path.is_file()) {
        let name = text::from_os(path.file_name().unwrap_or_default());
        let matches = regex.as_ref().map_or(Ok(true), |regex| regex.is_match(&name)).map_err(Error::new)?;
        if matches && !(ignore_hidden && name.starts_with('.')) {
            uploads.add(context, entry_of(&path)?, path)?;
        }
    }
    args.insert("src", Text::from(folder.as_path()));
    uploads.call(context, "assemble", args)
}
