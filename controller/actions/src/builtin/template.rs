//! Renders a file on the controller, and has the `copy` module install it.

use ferrible_pycompat::codec::Codec;
use ferrible_sdk::Args;
use ferrible_sdk::files::FileArgs;
use ferrible_template::FileOptions;
use ferrible_value::{Error, Map, Result, Text, Value};

use crate::uploads::{Uploads, entry_of};
use crate::{Builtin, Context, Reach, Step};

/// Render a Jinja template with the host's variables, and put the result on the host.
///
/// # Examples
/// ```yaml
/// - template: {src: site.conf.j2, dest: /etc/nginx/conf.d/site.conf, mode: "0644"}
///   notify: reload nginx
/// ```
///
/// # Returns
/// - `dest` (str): the file that was written.
/// - `checksum` (str): its SHA-1.
/// - `md5sum` (str): its MD5, if it was written.
/// - `backup_file` (str): the backup's path, if one was made.
///
/// # Notes
/// The template also sees `ansible_managed`, `template_path`, `template_fullpath`, `template_destpath`,
/// `template_host`, `template_uid` and `template_run_date`. A first line such as `#jinja2: trim_blocks: False`
/// overrides the syntax options. `mode: preserve` takes the template's own mode.
#[derive(Args)]
#[expect(dead_code, reason = "each option is passed on to the template's syntax or to the copy module")]
struct Template {
    /// The template, looked for under `templates/` on the controller.
    src: std::path::PathBuf,
    /// The file to write, or a folder to write it in.
    dest: std::path::PathBuf,
    /// Replace a file whose content differs. If false, only a missing file is written.
    #[arg(default = true)]
    force: bool,
    /// Keep a dated copy of the file before replacing it.
    #[arg(default = false)]
    backup: bool,
    /// A command that must accept the new content before it is installed; `%s` stands for a file that holds it.
    validate: Option<String>,
    /// Write through a link at the destination, instead of replacing it.
    #[arg(default = false)]
    follow: bool,
    /// The encoding to write in. The template itself is UTF-8.
    #[arg(default = "utf-8")]
    output_encoding: String,
    /// The line ending to write.
    #[arg(default = "\\n", choices = ["\\n", "\\r", "\\r\\n"])]
    newline_sequence: String,
    /// Drop the newline that follows a block tag.
    #[arg(default = true)]
    trim_blocks: bool,
    /// Drop the spaces and tabs between the start of a line and a block tag.
    #[arg(default = false)]
    lstrip_blocks: bool,
    /// What opens a block tag.
    #[arg(default = "{%")]
    block_start_string: String,
    /// What closes a block tag.
    #[arg(default = "%}")]
    block_end_string: String,
    /// What opens an expression.
    #[arg(default = "{{")]
    variable_start_string: String,
    /// What closes an expression.
    #[arg(default = "}}")]
    variable_end_string: String,
    /// What opens a comment, if not `{#`.
    comment_start_string: Option<String>,
    /// What closes a comment, if not `#}`.
    comment_end_string: Option<String>,
    #[arg(flatten)]
    file: FileArgs,
}

pub(super) fn action() -> Builtin {
    Builtin::with_options::<Template>("template", Reach::Host, run)
}

fn run(context: &Context) -> Result<Step> {
    if context.arg(&["state"]).is_some() {
        return Ok(Step::failed("'state' cannot be specified on a template"));
    }
    let [Some(src), Some(dest)] = ["src", "dest"].map(|name| context.arg(&[name]).map(Value::to_text)) else {
        return Ok(Step::failed("src and dest are required"));
    };
    let path = context.find_file("templates", &src)?;
    let mut options = FileOptions { name: Some(src), destination: Some(dest), ..FileOptions::default() };
    let (mut args, mut codec) = (Map::new(), Codec::Utf8);
    for (key, value) in context.args.iter().filter(|(_, value)| !value.is_none()) {
        match key.as_str().unwrap_or_default() {
            "output_encoding" if !value.is_truthy() => {}
            "output_encoding" => codec = Codec::named(&value.to_text()).map_err(Error::new)?,
            // Playbooks do give it to a template, where it has never meant anything.
            "remote_src" => {}
            name if options.syntax.set(name, value)? => {}
            _ => drop(args.insert(key.clone(), value.clone())),
        }
    }
    args.insert("src", Text::from(path.as_path()));

    let entry = entry_of(&path)?;
    let rendered = context.templar.render_file(&path, &options)?;
    let mut uploads = Uploads::default();
    uploads.add_bytes(entry, codec.encode(&rendered).map_err(Error::new)?.into());
    uploads.call(context, "copy", args)
}
