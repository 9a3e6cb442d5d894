//! `--tree`: each host's last result, in a file named after the host.

use std::path::PathBuf;

use ferrible_events::{Event, Reporter, Status};

use crate::files;
use crate::results::Format;

pub(crate) struct Tree(pub PathBuf);

impl Reporter for Tree {
    fn report(&mut self, event: &Event) {
        if let Event::HostFinished(result) = event
            && result.status != Status::Skipped
        {
            // A host's name may come from a host, through `add_host`.
            files::save(&self.0.join(result.host.replace('/', "_")), &Format::json().result(result, None));
        }
    }
}
