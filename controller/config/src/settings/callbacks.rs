//! The options of the built-in callbacks.

use std::path::PathBuf;

crate::settings! {
    /// Show hosts on which a task changed nothing.
    DISPLAY_OK_HOSTS: bool = "true", plugin("callback", "default", "display_ok_hosts"),
        ini("defaults.display_ok_hosts"), env("ANSIBLE_DISPLAY_OK_HOSTS");
    /// Show which file or role each include brought in.
    DISPLAY_INCLUDED_HOSTS: bool = "true", plugin("callback", "default", "display_included_hosts"),
        ini("defaults.display_included_hosts"), env("ANSIBLE_DISPLAY_INCLUDED_HOSTS");
    /// Write failures to standard error.
    DISPLAY_FAILED_STDERR: bool = "false", plugin("callback", "default", "display_failed_stderr"),
        ini("defaults.display_failed_stderr"), env("ANSIBLE_DISPLAY_FAILED_STDERR");
    /// Mark the plays and tasks that run in check mode.
    CHECK_MODE_MARKERS: bool = "false", plugin("callback", "default", "check_mode_markers"),
        ini("defaults.check_mode_markers"), env("ANSIBLE_CHECK_MODE_MARKERS");
    /// Show a line when a task starts on each host.
    SHOW_PER_HOST_START: bool = "false", plugin("callback", "default", "show_per_host_start"),
        ini("defaults.show_per_host_start"), env("ANSIBLE_SHOW_PER_HOST_START");
    /// Show a failed task's file and line.
    SHOW_TASK_PATH_ON_FAILURE: bool = "false", plugin("callback", "default", "show_task_path_on_failure"),
        ini("defaults.show_task_path_on_failure"), env("ANSIBLE_SHOW_TASK_PATH_ON_FAILURE");
    /// How results are written.
    CALLBACK_RESULT_FORMAT: String = "json", plugin("callback", "default", "result_format"),
        ini("defaults.callback_result_format"), env("ANSIBLE_CALLBACK_RESULT_FORMAT"), choices("json", "yaml");
    /// Whether results are laid out for reading. Unset, YAML always is, and JSON at `-vvv`.
    CALLBACK_FORMAT_PRETTY: Option<bool>, plugin("callback", "default", "pretty_results"),
        ini("defaults.callback_format_pretty"), env("ANSIBLE_CALLBACK_FORMAT_PRETTY");
    /// The indentation of results that are laid out.
    CALLBACK_RESULT_INDENTATION: i64 = "4", plugin("callback", "default", "result_indentation"),
        ini("defaults.callback_result_indentation"), env("ANSIBLE_CALLBACK_RESULT_INDENTATION");
    /// Where long lines of YAML results are broken.
    CALLBACK_YAML_LINE_WIDTH: String = "default", plugin("callback", "default", "result_yaml_line_width"),
        ini("defaults.callback_result_yaml_line_width"), env("ANSIBLE_CALLBACK_YAML_LINE_WIDTH"),
        choices("default", "no-break", "terminal-width");
    /// The indentation of the `json` callback; 0 for one line.
    JSON_INDENT: i64 = "4", plugin("callback", "json", "json_indent"), ini("defaults.json_indent"),
        env("ANSIBLE_JSON_INDENT");
    /// The folder in which the `tree` callback writes a file for each host.
    TREE_DIRECTORY: PathBuf = "~/.ansible/tree", plugin("callback", "tree", "directory"), ini("callback_tree.directory"),
        env("ANSIBLE_CALLBACK_TREE_DIR");
    /// How many tasks `profile_tasks` lists, or `all`.
    PROFILE_TASKS_OUTPUT_LIMIT: String = "20", plugin("callback", "profile_tasks", "output_limit"),
        ini("callback_profile_tasks.task_output_limit"), env("PROFILE_TASKS_TASK_OUTPUT_LIMIT");
    /// The order of that list, by time taken.
    PROFILE_TASKS_SORT_ORDER: String = "descending", plugin("callback", "profile_tasks", "sort_order"),
        ini("callback_profile_tasks.sort_order"), env("PROFILE_TASKS_SORT_ORDER"),
        choices("descending", "ascending", "none");
    /// Leave out the line of times under each task.
    PROFILE_TASKS_SUMMARY_ONLY: bool = "false", plugin("callback", "profile_tasks", "summary_only"),
        ini("callback_profile_tasks.summary_only"), env("PROFILE_TASKS_SUMMARY_ONLY");
    /// The `strftime` format of that line, or `iso8601`.
    PROFILE_TASKS_DATETIME_FORMAT: String = "%A %d %B %Y  %H:%M:%S %z",
        plugin("callback", "profile_tasks", "datetime_format"), ini("callback_profile_tasks.datetime_format"),
        env("PROFILE_TASKS_DATETIME_FORMAT");
    /// The folder for the `junit` callback's files.
    JUNIT_OUTPUT_DIR: PathBuf = "~/.ansible.log", plugin("callback", "junit", "output_dir"), env("JUNIT_OUTPUT_DIR");
    /// Make one class of each file, without line numbers.
    JUNIT_TASK_CLASS: bool = "false", plugin("callback", "junit", "task_class"), env("JUNIT_TASK_CLASS");
    /// The folder that classes' paths are relative to.
    JUNIT_TASK_RELATIVE_PATH: Option<PathBuf>, plugin("callback", "junit", "task_relative_path"),
        env("JUNIT_TASK_RELATIVE_PATH");
    /// What stands for the folder of a file outside that one.
    JUNIT_REPLACE_OUT_OF_TREE_PATH: Option<String>, plugin("callback", "junit", "replace_out_of_tree_path"),
        env("JUNIT_REPLACE_OUT_OF_TREE_PATH");
    /// Count a change as a failure.
    JUNIT_FAIL_ON_CHANGE: bool = "false", plugin("callback", "junit", "fail_on_change"), env("JUNIT_FAIL_ON_CHANGE");
    /// Count an ignored failure as a failure.
    JUNIT_FAIL_ON_IGNORE: bool = "false", plugin("callback", "junit", "fail_on_ignore"), env("JUNIT_FAIL_ON_IGNORE");
    /// Count the gathering of facts as a test.
    JUNIT_INCLUDE_SETUP_TASKS: bool = "true", plugin("callback", "junit", "include_setup_tasks_in_report"),
        env("JUNIT_INCLUDE_SETUP_TASKS_IN_REPORT");
    /// Leave tasks' arguments out of the tests' names.
    JUNIT_HIDE_TASK_ARGUMENTS: bool = "false", plugin("callback", "junit", "hide_task_arguments"),
        env("JUNIT_HIDE_TASK_ARGUMENTS");
    /// Count only tasks whose names start so, and failures.
    JUNIT_TEST_CASE_PREFIX: String = "", plugin("callback", "junit", "test_case_prefix"), env("JUNIT_TEST_CASE_PREFIX");
    /// On a terminal, show which hosts are still at work, and end with the slowest tasks and a digest of failures.
    LIVE_PROGRESS: bool = "true", ini("ferrible.progress"), env("FERRIBLE_PROGRESS");
}
