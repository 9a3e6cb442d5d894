//! The bodies of frames.

use crate::wire::message;

message! {
    /// What a session is told before its first request.
    #[derive(Clone, Default)]
    pub struct Setup {
        /// Where a private folder may be made, best first. `~` is the session user's home.
        pub folders: Vec<String>,
        /// The hash under which to keep the session's binary for later runs. Other programs are then kept too.
        pub keep: Option<String>,
        /// Whether another session started this one, for another user.
        pub is_become: bool,
    }
}

message! {
    /// One call of a module.
    #[derive(Clone, Default)]
    pub struct Request {
        /// The calls of one lane run one after another, and lanes run side by side.
        pub lane: u64,
        pub escalation: Option<Escalation>,
        /// In seconds.
        pub timeout: Option<u64>,
        /// The name of a built-in module, unless `shipped` is set.
        pub module: String,
        /// The binary with the heavier built-in modules.
        pub extra: Option<Blob>,
        pub shipped: Option<Shipped>,
        /// A JSON object.
        pub args: Vec<u8>,
        pub check_mode: bool,
        pub diff: bool,
        pub no_log: bool,
        pub verbosity: u64,
        pub environment: Vec<(String, String)>,
        pub attachments: Vec<Attachment>,
        pub detached: Option<Detached>,
    }
}

message! {
    /// How to get a shell as another user.
    #[derive(Clone, PartialEq, Eq)]
    pub struct Escalation {
        pub user: String,
        /// The method's name, such as "sudo".
        pub method: String,
        /// Shell text. What it starts prints `marker` on a line first of all.
        pub command: String,
        pub marker: String,
        /// The prompt, when it is known. Several lines are alternatives, and the last colon may be left out.
        pub prompt: Option<String>,
        pub password: Option<String>,
        /// Whether the method reads passwords from a terminal only.
        pub terminal: bool,
        /// Whether it starts a login shell, whose profile any task may have changed. It then serves one call only.
        pub single_use: bool,
        /// In seconds.
        pub timeout: u64,
    }
}

message! {
    /// A file that is shipped when a host first needs it.
    #[derive(Clone, PartialEq, Eq, Debug)]
    pub struct Blob {
        pub hash: String,
        pub name: String,
    }
}

message! {
    pub struct Store {
        pub blob: Blob,
        /// Whether `content` is in gzip's format.
        pub packed: bool,
        pub content: Vec<u8>,
    }
}

message! {
    /// A user's binary or script, run as `interpreter.. PROGRAM arguments.. [ARGS_FILE]`.
    #[derive(Clone)]
    pub struct Shipped {
        pub blob: Blob,
        pub interpreter: Vec<String>,
        pub arguments: Vec<String>,
        /// The content of a private file, whose path is the last argument.
        pub args_file: Option<Vec<u8>>,
        pub stdin: Option<Vec<u8>>,
    }
}

message! {
    /// A file that comes with a call. One that is not inline is streamed when the module wants it.
    #[derive(Clone)]
    pub struct Attachment {
        pub size: u64,
        pub inline: Option<Vec<u8>>,
    }
}

message! {
    /// Run the call as an async job.
    #[derive(Clone)]
    pub struct Detached {
        /// In seconds.
        pub limit: u64,
        pub folder: String,
    }
}
