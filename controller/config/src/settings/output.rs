//! What is shown.

use std::path::PathBuf;

crate::settings! {
    /// The callback that writes to standard output.
    DEFAULT_STDOUT_CALLBACK: String = "default", ini("defaults.stdout_callback"), env("ANSIBLE_STDOUT_CALLBACK");
    /// Further callbacks to use.
    CALLBACKS_ENABLED: Vec<String> = "", ini("defaults.callbacks_enabled"), env("ANSIBLE_CALLBACKS_ENABLED");
    /// Use the configured callbacks for ad-hoc calls too.
    DEFAULT_LOAD_CALLBACK_PLUGINS: bool = "false", ini("defaults.bin_ansible_callbacks"),
        env("ANSIBLE_LOAD_CALLBACK_PLUGINS");
    /// How many `-v`s to assume.
    DEFAULT_VERBOSITY: i64 = "0", ini("defaults.verbosity"), env("ANSIBLE_VERBOSITY");
    /// Write verbose messages to standard error.
    VERBOSE_TO_STDERR: bool = "false", ini("defaults.verbose_to_stderr"), env("ANSIBLE_VERBOSE_TO_STDERR");
    /// Show internal detail. It may include secrets.
    DEFAULT_DEBUG: bool = "false", ini("defaults.debug"), env("ANSIBLE_DEBUG");
    /// A file to which all output is also appended.
    DEFAULT_LOG_PATH: Option<PathBuf>, ini("defaults.log_path"), env("ANSIBLE_LOG_PATH");
    /// Accepted and without effect: the log is as verbose as the screen.
    LOG_VERBOSITY: Option<i64>, ini("defaults.log_verbosity"), env("ANSIBLE_LOG_VERBOSITY");
    /// Show hosts that skip a task.
    DISPLAY_SKIPPED_HOSTS: bool = "true", ini("defaults.display_skipped_hosts"), env("ANSIBLE_DISPLAY_SKIPPED_HOSTS"),
        vars("ansible_display_skipped_hosts");
    /// Show a task's arguments in its banner.
    DISPLAY_ARGS_TO_STDOUT: bool = "false", ini("defaults.display_args_to_stdout"),
        env("ANSIBLE_DISPLAY_ARGS_TO_STDOUT");
    /// Accepted and without effect: Python plugins' tracebacks are shown at `-vvv`.
    DISPLAY_TRACEBACK: Vec<String> = "never", ini("defaults.display_traceback"), env("ANSIBLE_DISPLAY_TRACEBACK"),
        choices("error", "warning", "deprecated", "deprecated_value", "always", "never");
    /// Show what `set_stats` recorded, after the recap.
    SHOW_CUSTOM_STATS: bool = "false", ini("defaults.show_custom_stats"), env("ANSIBLE_SHOW_CUSTOM_STATS");
    /// The default of `--diff`.
    DIFF_ALWAYS: bool = "false", ini("diff.always"), env("ANSIBLE_DIFF_ALWAYS");
    /// Unchanged lines around each change in a diff.
    DIFF_CONTEXT: i64 = "3", ini("diff.context"), env("ANSIBLE_DIFF_CONTEXT");
    /// The size in bytes above which a file gets no diff.
    MAX_FILE_SIZE_FOR_DIFF: i64 = "104448", ini("defaults.max_diff_size"), env("ANSIBLE_MAX_DIFF_SIZE");
    /// Accepted and without effect: warnings from tasks are always shown.
    ACTION_WARNINGS: bool = "true", ini("defaults.action_warnings"), env("ANSIBLE_ACTION_WARNINGS");
    /// Accepted and without effect: warnings are always shown.
    SYSTEM_WARNINGS: bool = "true", ini("defaults.system_warnings"), env("ANSIBLE_SYSTEM_WARNINGS");
    /// Show deprecation warnings.
    DEPRECATION_WARNINGS: bool = "true", ini("defaults.deprecation_warnings"), env("ANSIBLE_DEPRECATION_WARNINGS"),
        vars("ansible_deprecation_warnings");
    /// The program that shows long text on a terminal.
    PAGER: String = "less", ini("defaults.pager"), env("ANSIBLE_PAGER", "PAGER");
    /// Never use colour.
    ANSIBLE_NOCOLOR: bool = "false", ini("defaults.nocolor"), env("ANSIBLE_NOCOLOR", "NO_COLOR");
    /// Use colour even when the output is not a terminal.
    ANSIBLE_FORCE_COLOR: bool = "false", ini("defaults.force_color"), env("ANSIBLE_FORCE_COLOR");
    /// The colour of tasks that changed nothing.
    COLOR_OK: String = "green", ini("colors.ok"), env("ANSIBLE_COLOR_OK");
    /// The colour of tasks that changed something.
    COLOR_CHANGED: String = "yellow", ini("colors.changed"), env("ANSIBLE_COLOR_CHANGED");
    /// The colour of skipped tasks.
    COLOR_SKIP: String = "cyan", ini("colors.skip"), env("ANSIBLE_COLOR_SKIP");
    /// The colour of includes.
    COLOR_INCLUDED: String = "cyan", ini("colors.included"), env("ANSIBLE_COLOR_INCLUDED");
    /// The colour of errors and failed tasks.
    COLOR_ERROR: String = "red", ini("colors.error"), env("ANSIBLE_COLOR_ERROR");
    /// The colour of unreachable hosts.
    COLOR_UNREACHABLE: String = "bright red", ini("colors.unreachable"), env("ANSIBLE_COLOR_UNREACHABLE");
    /// The colour of warnings.
    COLOR_WARN: String = "bright purple", ini("colors.warn"), env("ANSIBLE_COLOR_WARN");
    /// The colour of deprecation warnings.
    COLOR_DEPRECATE: String = "purple", ini("colors.deprecate"), env("ANSIBLE_COLOR_DEPRECATE");
    /// The colour of verbose messages.
    COLOR_VERBOSE: String = "blue", ini("colors.verbose"), env("ANSIBLE_COLOR_VERBOSE");
    /// The colour of debugging messages.
    COLOR_DEBUG: String = "dark gray", ini("colors.debug"), env("ANSIBLE_COLOR_DEBUG");
    /// The colour of highlighted text.
    COLOR_HIGHLIGHT: String = "white", ini("colors.highlight"), env("ANSIBLE_COLOR_HIGHLIGHT");
    /// The colour of a diff's added lines.
    COLOR_DIFF_ADD: String = "green", ini("colors.diff_add"), env("ANSIBLE_COLOR_DIFF_ADD");
    /// The colour of a diff's removed lines.
    COLOR_DIFF_REMOVE: String = "red", ini("colors.diff_remove"), env("ANSIBLE_COLOR_DIFF_REMOVE");
    /// The colour of a diff's line numbers.
    COLOR_DIFF_LINES: String = "cyan", ini("colors.diff_lines"), env("ANSIBLE_COLOR_DIFF_LINES");
}
