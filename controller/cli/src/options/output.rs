//! The flags for output that Ansible does not have.

use std::path::PathBuf;

#[derive(clap::Args, Clone, Default)]
pub struct OutputOptions {
    /// Show each line that a command prints, as it comes
    #[arg(long, help_heading = "Output")]
    pub stream: bool,
    /// Write every event to a file, as lines of JSON
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub events: Option<PathBuf>,
    /// Write a page with each host's results, a timeline, diffs and failures
    #[arg(long, value_name = "FILE.html", help_heading = "Output")]
    pub report: Option<PathBuf>,
}
