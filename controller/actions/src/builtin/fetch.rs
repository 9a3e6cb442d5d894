//! Saves what the `fetch` module sends. Where it goes is the controller's decision, whatever the host says.

use std::fs::{self, File};
use std::io::{BufReader, Seek};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use ferrible_pycompat::{path, text};
use ferrible_sdk::files::{Algorithm, Attributes, Staged, real_path};
use ferrible_value::{Error, Map, Result, Text, Value, map, paths};

use crate::uploads::{flag, unreadable};
use crate::{Builtin, Context, Step};

pub(super) fn action() -> Builtin {
    Builtin::new("fetch", run)
}

struct Fetch {
    src: Text,
    /// The file itself if `flat`, or else the host's folder.
    dest: PathBuf,
    flat: bool,
    validate: bool,
    received: Arc<File>,
}

fn run(context: &Context) -> Result<Step> {
    if context.modes.check_mode {
        let message = "check mode not (yet) supported for this module";
        return Ok(Step::Done(map! { "changed" => false, "skipped" => true, "msg" => message }));
    }
    let (Some(Value::Str(src)), Some(Value::Str(given))) = (context.arg(&["src"]), context.arg(&["dest"])) else {
        return Ok(Step::failed("src and dest are required, and must be strings"));
    };
    context.before_side_effect()?;
    let base = context.templar.variable("playbook_dir")?.map(|folder| folder.to_text());
    let mut dest = paths::absolute(
        &base.as_ref().map_or(Path::new(""), AsRef::as_ref).join(text::to_os(&path::expand_user(given))),
    );
    let flat = flag(context, "flat", false)?;
    if !flat {
        dest = below(&dest, context.host)?;
    } else if given.ends_with('/') {
        dest = below(&dest, path::basename(src))?;
    } else if dest.is_dir() {
        return Ok(Step::failed(
            "dest is an existing directory, use a trailing slash if you want to fetch src into that directory",
        ));
    }

    // Beside the destination, since the system's temporary folder may be small or in memory.
    let beside = dest.ancestors().find(|folder| folder.is_dir()).unwrap_or(&dest);
    let received = tempfile::tempfile_in(beside)
        .map_err(|error| Error::new(format!("Cannot write in {}: {error}", beside.display())))?;
    let validate = flag(context, "validate_checksum", true)?;
    let fetch = Fetch { src: src.clone(), dest, flat, validate, received: Arc::new(received) };

    let mut call = context.call("fetch", context.args.clone())?;
    call.download = Some(fetch.received.clone());
    if !src.starts_with('~')
        && let Ok(checksum) = Algorithm::Sha1.of_file(&fetch.place(src)?)
    {
        call.args.insert("_checksum", checksum);
    }
    Ok(Step::CallThen(call, Box::new(|result| fetch.save(result))))
}

/// `name` inside `folder`, even if it is absolute.
fn below(folder: &Path, name: &str) -> Result<PathBuf> {
    let mut path = folder.to_owned();
    for part in Path::new(&text::to_os(&path::normalize(name))).components() {
        match part {
            Component::Normal(part) => path.push(part),
            Component::ParentDir => {
                return Err(Error::new(format!(
                    "Detected directory traversal: '{name}' leads out of {}",
                    folder.display()
                )));
            }
            _ => {}
        }
    }
    Ok(path)
}

impl Fetch {
    fn place(&self, remote: &str) -> Result<PathBuf> {
        if self.flat { Ok(self.dest.clone()) } else { below(&self.dest, remote) }
    }

    fn save(self, mut result: Map) -> Result<Map> {
        let Some(sent) = result.remove("sent").filter(|_| !result.flag("failed")) else { return Ok(result) };
        // Only the host knows where its home folders are.
        let remote = result.text("file").filter(|_| self.src.starts_with('~')).unwrap_or(&self.src);
        let dest = self.place(remote)?;
        let remote_checksum = result.text("checksum").cloned().unwrap_or_default();
        let digest = |algorithm: Algorithm| algorithm.of_file(&dest).map_err(|error| unreadable(&dest, error));

        if sent.is_truthy()
            && !(self.src.starts_with('~') && digest(Algorithm::Sha1).is_ok_and(|old| remote_checksum == *old))
        {
            let failed = |error| Error::new(format!("Failed to fetch the file to {}: {error}", dest.display()));
            let (checksum, md5) = self.install(&dest, &remote_checksum).map_err(failed)?;
            result.update(&map! {
                "changed" => true,
                "checksum" => checksum,
                "md5sum" => md5,
                "remote_checksum" => remote_checksum,
                "remote_md5sum" => Value::None,
            });
        } else {
            result.insert("md5sum", digest(Algorithm::Md5)?);
        }
        result.insert("dest", Text::from(dest.as_path()));
        Ok(result)
    }

    /// Gives the SHA-1 and the MD5.
    fn install(&self, dest: &Path, expected: &str) -> ferrible_sdk::Result<(String, String)> {
        let (dest, attributes) = (real_path(dest)?, Attributes::default());
        fs::create_dir_all(dest.parent().unwrap_or(&dest))?;
        let mut staged = Staged::new(&dest, &attributes)?;
        let mut hashers = [Algorithm::Sha1, Algorithm::Md5].map(Algorithm::hasher);
        let mut content = BufReader::with_capacity(ferrible_protocol::CHUNK, &*self.received);
        content.rewind()?;
        staged.receive(&mut content, &mut |bytes| hashers.iter_mut().for_each(|hasher| hasher.update(bytes)))?;
        let [checksum, md5] = hashers.map(|hasher| hasher.finish());
        if self.validate && checksum != expected {
            ferrible_sdk::bail!("checksum mismatch");
        }
        staged.commit(&attributes)?;
        Ok((checksum, md5))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leads_out_of_the_destination() {
        for (name, expected) in [("/etc/hosts", "/out/etc/hosts"), ("/../../etc/x", "/out/etc/x"), ("a/../b", "/out/b")]
        {
            assert_eq!(below(Path::new("/out"), name).unwrap(), Path::new(expected));
        }
        for name in ["..", "../x", "a/../../x"] {
            assert!(below(Path::new("/out"), name).is_err(), "{name}");
        }
    }
}
