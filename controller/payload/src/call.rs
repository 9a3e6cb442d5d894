//! What to run on a host.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use ferrible_protocol::{self as protocol, Blob, Store, Wire};
use ferrible_value::{Error, Map, Result};
use sha2::{Digest, Sha256};

#[derive(Clone, Debug)]
pub struct Call {
    pub program: Program,
    pub args: Map,
    pub check_mode: bool,
    pub diff: bool,
    pub no_log: bool,
    pub verbosity: u8,
    pub environment: Vec<(String, String)>,
    /// When it has passed, the module's process group is killed.
    pub timeout: Option<Duration>,
    /// `async`: detach, and kill the job after this long. The result then has `ansible_job_id`, for `async_status`.
    pub async_limit: Option<Duration>,
    /// The module reads them by their position here.
    pub attachments: Vec<Attachment>,
    /// Where the bytes that the module sends back are written.
    pub download: Option<Arc<File>>,
}

impl Call {
    pub fn new(program: Program, args: Map) -> Call {
        Call {
            program,
            args,
            check_mode: false,
            diff: false,
            no_log: false,
            verbosity: 0,
            environment: Vec::new(),
            timeout: None,
            async_limit: None,
            attachments: Vec::new(),
            download: None,
        }
    }

    pub fn builtin(name: impl Into<String>, args: Map) -> Call {
        Call::new(Program::Builtin(name.into()), args)
    }
}

#[derive(Clone, Debug)]
pub enum Program {
    /// By any name that `Payloads::find` knows.
    Builtin(String),
    /// Its result is `rc`, `stdout` and `stderr`. As an async job, its output is parsed as a module's.
    Shipped(Shipped),
    /// A Python module, which the arguments describe and the attachments hold. Its result is as for `Shipped`.
    Python,
}

/// Runs as `interpreter.. FILE arguments.. [ARGS_FILE]`.
#[derive(Clone, Debug)]
pub struct Shipped {
    pub file: Arc<Artifact>,
    pub interpreter: Vec<String>,
    pub arguments: Vec<String>,
    pub input: Input,
}

impl Shipped {
    /// A binary module, such as one written on the SDK.
    pub fn module(file: Arc<Artifact>) -> Shipped {
        Shipped { file, interpreter: Vec::new(), arguments: Vec::new(), input: Input::JsonFile }
    }
}

/// How a shipped program gets its arguments. A file is one that only its user can read, for as long as the call lasts.
#[derive(Clone, Debug)]
pub enum Input {
    Nothing,
    /// The call's `args` with `_ansible_check_mode` and the like, as a JSON file.
    JsonFile,
    File(Vec<u8>),
    Stdin(Vec<u8>),
}

/// A binary or script. A host receives it once in a run, however many calls and users run it.
pub struct Artifact {
    pub(crate) blob: Blob,
    /// Nothing if it came packed.
    content: Option<Vec<u8>>,
    packed: OnceLock<io::Result<Vec<u8>>>,
}

impl Artifact {
    /// `name` is the file's name on the host.
    pub fn new(name: &str, content: Vec<u8>) -> Arc<Artifact> {
        let blob = blob_of(name, &content);
        Arc::new(Artifact { blob, content: Some(content), packed: OnceLock::new() })
    }

    /// From its content in gzip's format, and a hash of that content.
    pub fn prepacked(name: &str, hash: &[u8], packed: Vec<u8>) -> Arc<Artifact> {
        Arc::new(Artifact { blob: blob_of(name, hash), content: None, packed: Ok(packed).into() })
    }

    pub fn read(path: &Path) -> Result<Arc<Artifact>> {
        let content =
            std::fs::read(path).map_err(|error| Error::new(format!("Cannot read {}: {error}", path.display())))?;
        Ok(Artifact::new(&path.to_string_lossy(), content))
    }

    pub(crate) fn size(&self) -> usize {
        self.content.as_ref().or(self.packed.get().and_then(|packed| packed.as_ref().ok())).map_or(0, Vec::len)
    }

    pub(crate) fn store(&self, compress: bool) -> Vec<u8> {
        let plain = self.content.as_deref().unwrap_or_default();
        let pack = || {
            let mut packed = Vec::new();
            flate2::bufread::GzEncoder::new(plain, flate2::Compression::new(3)).read_to_end(&mut packed)?;
            Ok(packed)
        };
        let is_packed = compress || self.content.is_none();
        let packed = is_packed.then(|| self.packed.get_or_init(pack).as_deref().ok()).flatten();
        Store { blob: self.blob.clone(), packed: packed.is_some(), content: packed.unwrap_or(plain).to_vec() }.encode()
    }
}

fn blob_of(name: &str, identity: &[u8]) -> Blob {
    let name = Path::new(name).file_name().map_or("program".into(), |name| name.to_string_lossy().into_owned());
    let hash = Sha256::new().chain_update(&name).chain_update("/").chain_update(identity).finalize();
    Blob { hash: hex::encode(&hash[..16]), name }
}

impl fmt::Debug for Artifact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.blob.fmt(f)
    }
}

/// A file for the module. A small one rides with the request; a large one is sent only if the module asks for it.
#[derive(Clone, Debug)]
pub enum Attachment {
    Bytes(Arc<[u8]>),
    File(PathBuf),
    /// For what a host most often has already: it never rides with the request, however small.
    OnDemand(Arc<[u8]>),
}

impl Attachment {
    pub(crate) fn open(&self) -> io::Result<Box<dyn Read + Send>> {
        Ok(match self {
            Attachment::Bytes(bytes) | Attachment::OnDemand(bytes) => Box::new(io::Cursor::new(Arc::clone(bytes))),
            Attachment::File(path) => Box::new(File::open(path).map_err(|error| self.explain(error))?),
        })
    }

    pub(crate) fn explain(&self, error: io::Error) -> io::Error {
        let Attachment::File(path) = self else { return error };
        io::Error::new(error.kind(), format!("cannot read {} on the controller: {error}", path.display()))
    }

    /// With its content, if that is at most `inline` bytes.
    pub(crate) fn describe(&self, inline: u64) -> io::Result<protocol::Attachment> {
        let size = match self {
            Attachment::Bytes(bytes) | Attachment::OnDemand(bytes) => bytes.len() as u64,
            Attachment::File(path) => path.metadata().map_err(|error| self.explain(error))?.len(),
        };
        if size > inline {
            return Ok(protocol::Attachment { size, inline: None });
        }
        let mut content = Vec::with_capacity(size as usize);
        self.open()?.read_to_end(&mut content).map_err(|error| self.explain(error))?;
        Ok(protocol::Attachment { size: content.len() as u64, inline: Some(content) })
    }
}
