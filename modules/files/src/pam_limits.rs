use ferrible_sdk::files::{Edit, Install};
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::text;

use crate::editing::{end_line, with_backup};

/// Set a resource limit in a file of pam_limits.
///
/// # Examples
/// ```yaml
/// - community.general.pam_limits: {domain: "@db", limit_type: soft, limit_item: nofile, value: "65536"}
/// ```
///
/// # Returns
/// - `backup_file` (str): the backup's path, if one was made.
#[derive(Args)]
#[args(supports_check_mode, mutually_exclusive = [["use_max", "use_min"]])]
struct PamLimits {
    /// A user, an `@group`, a range of ids, or `*`.
    domain: String,
    /// Which limit; `-` is both.
    #[arg(choices = ["hard", "soft", "-"])]
    limit_type: String,
    /// The resource.
    #[arg(choices = [
        "core", "data", "fsize", "memlock", "nofile", "rss", "stack", "cpu", "nproc", "as", "maxlogins",
        "maxsyslogins", "priority", "locks", "sigpending", "msgqueue", "nice", "rtprio", "chroot"
    ])]
    limit_item: String,
    /// A number, or `unlimited`, `infinity` or `-1`. For `nice` and `priority`, from -20 to 19.
    value: String,
    /// Keep the file's value if it is larger.
    #[arg(default = false)]
    use_max: bool,
    /// Keep the file's value if it is smaller.
    #[arg(default = false)]
    use_min: bool,
    /// The file, which is created if its folder exists.
    #[arg(default = "/etc/security/limits.conf")]
    dest: String,
    /// A comment for the line, when it is written.
    #[arg(default = "")]
    comment: String,
    /// Keep a dated copy of the file before changing it.
    #[arg(default = false)]
    backup: bool,
}

pub fn definition() -> Definition {
    Definition::new("pam_limits", run).collection("community.general")
}

fn run(module: &Module, args: PamLimits) -> Outcome {
    let wanted = args.rank(&args.value)?;
    if args.domain.is_empty() || args.domain.contains(char::is_whitespace) || args.comment.contains('\n') {
        bail!("domain must be one word, and comment one line");
    }
    let path = PathBuf::from(&text::to_os(&args.dest));
    if !path.parent().is_some_and(|folder| folder == Path::new("") || folder.is_dir()) {
        bail!("directory of {} is not writable (check presence, access rights, use sudo)", args.dest);
    }
    let edit = Edit::open(&path)?;

    let (mut after, mut message) = (String::new(), None);
    for line in edit.text().split_inclusive('\n') {
        let (setting, old_comment) = line.split_once('#').unwrap_or((line, ""));
        let mut line = line.to_owned();
        if let [domain, kind, item, value] = setting.split_whitespace().collect::<Vec<_>>()[..]
            && [domain, kind, item] == [&args.domain, &args.limit_type, &args.limit_item]
        {
            let current = args.rank(value)?;
            if !(value == args.value || args.use_max && current >= wanted || args.use_min && current <= wanted) {
                line = args.line(old_comment.trim_end());
            }
            message = Some(line.clone());
        }
        after += &line;
    }
    let message = message.unwrap_or_else(|| {
        end_line(&mut after);
        after += &args.line("");
        args.line("")
    });

    let saved = edit.save_text(module, &after, &Install { backup: args.backup, ..Install::default() })?;
    let report = Report::new().changed(saved.changed()).msg(message).diff(Diff::new(edit.text(), after));
    Ok(with_backup(report, saved.backup.as_deref()))
}

impl PamLimits {
    /// Checks a value, and gives a number to compare it by.
    fn rank(&self, value: &str) -> Result<i128> {
        match (self.limit_item.as_str(), value.parse::<i128>()) {
            ("nice" | "priority", Ok(number @ -20..=19)) => Ok(number),
            (item @ ("nice" | "priority"), _) => {
                bail!("Value of '{value}' for item '{item}' is invalid: it must be from -20 to 19")
            }
            _ if matches!(value, "unlimited" | "infinity" | "-1") => Ok(i128::MAX),
            (_, Ok(number @ 0..)) => Ok(number),
            ("chroot", _) if !value.contains(char::is_whitespace) => Ok(0),
            (item, _) => bail!(
                "Value of '{value}' for item '{item}' is invalid: it must be a count, 'unlimited', 'infinity' or -1"
            ),
        }
    }

    fn line(&self, old_comment: &str) -> String {
        let comment = if self.comment.is_empty() { old_comment } else { &self.comment };
        let mark = if comment.is_empty() { "" } else { "\t#" };
        format!("{}\t{}\t{}\t{}{mark}{comment}\n", self.domain, self.limit_type, self.limit_item, self.value)
    }
}
