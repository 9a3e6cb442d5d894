mod store;
mod table;

use std::io::Write;

use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::text;

use self::store::Store;
use self::table::{Place, Table};
use crate::tool::Presence;

/// Manage a job or a variable in a crontab.
///
/// A job is known by a comment on the line above it, `#Ansible: NAME`.
///
/// # Examples
/// ```yaml
/// - cron: {name: prune logs, minute: "15", hour: "3", job: /usr/local/bin/prune}
/// ```
///
/// # Returns
/// - `jobs` (list): The names of the table's managed jobs.
/// - `envs` (list): The names of its variables.
/// - `backup_file` (str): With `backup`, where the old table was saved.
#[derive(Args)]
#[args(supports_check_mode, mutually_exclusive = [["insertafter", "insertbefore"]])]
struct Cron {
    /// The job's name, or with `env` the variable's.
    name: String,
    /// Whose table to change; with `cron_file`, who runs the job.
    user: Option<String>,
    /// The command, or with `env` the variable's value.
    #[arg(aliases = ["value"])]
    job: Option<String>,
    /// Whether the job or variable should be there.
    #[arg(default = "present")]
    state: Presence,
    /// A file to change in place of the user's table. A relative path is under `/etc/cron.d`.
    cron_file: Option<PathBuf>,
    /// Save the table before changing it.
    #[arg(default = false)]
    backup: bool,
    /// The minutes to run at.
    #[arg(default = "*")]
    minute: String,
    /// The hours to run in.
    #[arg(default = "*")]
    hour: String,
    /// The days of the month to run on.
    #[arg(default = "*", aliases = ["dom"])]
    day: String,
    /// The months to run in.
    #[arg(default = "*")]
    month: String,
    /// The days of the week to run on.
    #[arg(default = "*", aliases = ["dow"])]
    weekday: String,
    /// A named schedule, in place of the five fields.
    #[arg(choices = ["reboot", "yearly", "annually", "monthly", "weekly", "daily", "hourly"])]
    special_time: Option<String>,
    /// Keep the job in the table, but as a comment.
    #[arg(default = false)]
    disabled: bool,
    /// Manage a variable rather than a job.
    #[arg(default = false)]
    env: bool,
    /// Put a new variable after this one.
    insertafter: Option<String>,
    /// Put a new variable before this one.
    insertbefore: Option<String>,
}

impl Cron {
    fn fields(&self) -> [&str; 5] {
        [&self.minute, &self.hour, &self.day, &self.month, &self.weekday]
    }

    fn user(&self) -> Option<&str> {
        self.user.as_deref().filter(|user| !user.is_empty())
    }

    fn file(&self) -> Option<&Path> {
        self.cron_file.as_deref().filter(|path| !path.as_os_str().is_empty())
    }

    fn validate(&self, module: &Module) -> Result<()> {
        let installs = self.state == Presence::Present;
        if let Some(file) = self.file() {
            if file == Path::new("/etc/crontab") {
                bail!("Will not manage /etc/crontab via cron_file, see documentation.");
            }
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            if !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte)) {
                module.warn(format!(
                    "Filename portion of cron_file (\"{name}\") should consist solely of upper- and lower-case letters, digits, underscores, and hyphens"
                ));
            }
        }
        if self.special_time.is_some() && self.fields() != ["*"; 5] {
            bail!("You cannot combine special_time with any of the time or day/date parameters.");
        }
        if installs && self.file().is_some() && self.user().is_none() {
            bail!("To use cron_file=... parameter you must specify user=... as well");
        }
        if installs && self.job.is_none() {
            bail!("You must specify 'job' to install a new cron job or variable");
        }
        if installs && !self.env && (self.insertafter.is_some() || self.insertbefore.is_some()) {
            bail!("Insertafter and insertbefore parameters are valid only with env=yes");
        }
        if self.env && self.name.contains(' ') {
            bail!("Invalid name for environment variable");
        }
        if self.name.contains(['\n', '\r']) {
            bail!("The name must not contain line breaks");
        }
        Ok(())
    }

    fn job_line(&self, job: &str) -> String {
        let schedule = self.special_time.as_ref().map_or_else(|| self.fields().join(" "), |name| format!("@{name}"));
        let runner = self.file().and(self.user()).map(|user| format!("{user} ")).unwrap_or_default();
        format!("{}{schedule} {runner}{job}", if self.disabled { "#" } else { "" })
    }

    /// Returns whether the table changed.
    fn edit(&self, module: &Module, table: &mut Table) -> Result<bool> {
        let job = self.job.as_deref().unwrap_or_default();
        Ok(match (self.state, self.env) {
            (Presence::Absent, true) => table.remove_variable(&self.name),
            (Presence::Absent, false) => table.remove_job(&self.name),
            (Presence::Present, true) => {
                let after = self.insertafter.as_deref().map(Place::After);
                let place = after.or(self.insertbefore.as_deref().map(Place::Before)).unwrap_or(Place::Top);
                table
                    .set_variable(&self.name, job, place)
                    .map_err(|other| format!("Variable named '{other}' not found."))?
            }
            (Presence::Present, false) => {
                let job = job.trim_matches(['\r', '\n']);
                if job.contains(['\r', '\n']) {
                    module.warn("Job should not contain line breaks");
                }
                table.set_job(&self.name, &self.job_line(job))
            }
        })
    }
}

fn run(module: &Module, args: Cron) -> Outcome {
    args.validate(module)?;
    // cron refuses a table that others can write.
    nix::sys::stat::umask(nix::sys::stat::Mode::from_bits_truncate(0o022));
    let store = match args.file() {
        Some(file) => Store::File(Path::new("/etc/cron.d").join(file)),
        None => Store::Spool(args.user()),
    };
    let before = store.read()?;
    let mut table = Table::parse(&before);
    let edited = args.edit(module, &mut table)?;
    let mut report = Report::new();
    if let Some(file) = args.file() {
        report = report.set("cron_file", file.to_string_lossy());
    }
    if let Store::File(path) = &store
        && edited
        && table.is_blank()
        && !args.env
    {
        if !module.check_mode() {
            std::fs::remove_file(path).with_context(|| format!("Cannot remove {}", path.display()))?;
        }
        return Ok(report
            .changed(true)
            .set("state", args.state)
            .diff(Diff::new(before, "").headers(store.title(), "/dev/null")));
    }
    // cron ignores a last line that has no end.
    let changed = edited || !(before.is_empty() || before.ends_with(['\r', '\n']));
    if changed {
        let after = table.render();
        if !module.check_mode() {
            if args.backup {
                report = report.set("backup_file", save(&before)?.to_string_lossy());
            }
            store.write(module, &after)?;
        }
        report = report.diff(Diff::new(before, after).headers(store.title(), store.title()));
    }
    Ok(report.changed(changed).set("jobs", table.job_names()).set("envs", table.variable_names()))
}

fn save(table: &str) -> Result<PathBuf> {
    let (descriptor, path) =
        nix::unistd::mkstemp(&std::env::temp_dir().join("crontabXXXXXX")).context("Cannot make a backup")?;
    std::fs::File::from(descriptor).write_all(&text::to_bytes(table)).context("Cannot write the backup")?;
    Ok(path)
}

pub fn definition() -> Definition {
    Definition::new("cron", run)
}
