//! Which members are wanted and under what names: `include`, `exclude`, and tar's and unzip's flags in `extra_opts`.

use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::regex::{Flags, Regex};
use ferrible_sdk::pycompat::{fnmatch, path};

/// Flags that ask for what happens anyway.
const IMPLIED: [&str; 18] = [
    "--overwrite",
    "--wildcards",
    "--show-stored-names",
    "--show-transformed-names",
    "--no-xattrs",
    "--no-acls",
    "--no-selinux",
    "--gzip",
    "--gunzip",
    "--bzip2",
    "--xz",
    "--zstd",
    "--verbose",
    "-z",
    "-J",
    "-x",
    "-v",
    "-q",
];

#[derive(Default)]
pub struct Options {
    is_zip: bool,
    pub include: Vec<String>,
    exclude: Vec<String>,
    include_anywhere: bool,
    strip_components: usize,
    transforms: Vec<Transform>,
    junk_paths: bool,
    top_level: Option<String>,
    pub same_owner: bool,
    pub same_permissions: bool,
    pub numeric_owner: bool,
    pub keep_existing: bool,
    pub keep_folder_attributes: bool,
    pub keep_newer: bool,
    pub touch: bool,
}

/// One of `--transform`'s sed expressions.
struct Transform {
    regex: Regex,
    replacement: String,
    count: usize,
}

impl Options {
    pub fn parse(is_zip: bool, include: &[String], exclude: &[String], flags: &[String]) -> Result<Options> {
        let is_root = nix::unistd::geteuid().is_root();
        let mut options = Options {
            is_zip,
            include: include.to_vec(),
            exclude: exclude.to_vec(),
            same_owner: is_root,
            same_permissions: is_root || is_zip,
            ..Options::default()
        };
        let mut flags = flags.iter().map(|flag| flag.trim()).filter(|flag| !flag.is_empty());
        while let Some(flag) = flags.next() {
            let (name, attached) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
            let mut value =
                || attached.or_else(|| flags.next()).with_context(|| format!("extra_opts: {name} needs a value"));
            match name {
                _ if !flag.starts_with('-') => options.include.push(flag.into()),
                _ if name.len() >= "--str".len() && "--strip-components".starts_with(name) => {
                    options.strip_components = value()?.trim().parse().context("extra_opts: --strip-components")?;
                }
                "--transform" | "--xform" => options.transforms.extend(Transform::parse(value()?)?),
                "--exclude" => options.exclude.push(value()?.into()),
                "--add-file" => options.include.push(value()?.into()),
                "--one-top-level" => {
                    options.top_level = Some(attached.context("extra_opts: --one-top-level needs =NAME")?.into())
                }
                "--no-anchored" => options.include_anywhere = true,
                "--same-owner" | "--no-same-owner" => options.same_owner = name == "--same-owner",
                "--no-same-permissions" => options.same_permissions = false,
                "-p" | "--same-permissions" | "--preserve-permissions" => options.same_permissions = true,
                "--numeric-owner" => options.numeric_owner = true,
                "--skip-old-files" => options.keep_existing = true,
                "--keep-newer-files" => options.keep_newer = true,
                "--no-overwrite-dir" => options.keep_folder_attributes = true,
                "-m" | "--touch" => options.touch = true,
                "-n" if is_zip => options.keep_existing = true,
                "-j" => options.junk_paths = is_zip,
                "-o" => options.same_owner = false,
                "--warning" => drop(value()?),
                _ if IMPLIED.contains(&name) => {}
                _ => bail!("extra_opts: {name} is not supported"),
            }
        }
        Ok(options)
    }

    /// Whether `pattern`, one of `include`, names this member.
    pub fn includes(&self, pattern: &str, name: &str) -> bool {
        self.matches(pattern, name, self.include_anywhere)
    }

    pub fn selects(&self, name: &str) -> bool {
        (self.include.is_empty() || self.include.iter().any(|pattern| self.includes(pattern, name)))
            && !self.exclude.iter().any(|pattern| self.matches(pattern, name, true))
    }

    /// unzip matches whole names. To tar, a folder stands for its content, and a pattern may start at any folder.
    fn matches(&self, pattern: &str, name: &str, anywhere: bool) -> bool {
        if self.is_zip {
            return fnmatch::matches(name, pattern);
        }
        let (name, pattern) = (name.trim_end_matches('/'), pattern.trim_end_matches('/'));
        let inside = format!("{pattern}/*");
        let later_starts = name.match_indices('/').map(|(at, _)| &name[at + 1..]).filter(|_| anywhere);
        [name]
            .into_iter()
            .chain(later_starts)
            .any(|tail| tail == pattern || fnmatch::matches(tail, pattern) || fnmatch::matches(tail, &inside))
    }

    /// The name that a member is written under; none, if nothing is left of it.
    pub fn rename(&self, name: &str) -> Result<Option<String>> {
        let mut name = name.trim_start_matches('/').to_owned();
        for transform in &self.transforms {
            let slash = if name.ends_with('/') { "/" } else { "" };
            let renamed = transform.regex.sub(&transform.replacement, name.trim_end_matches('/'), transform.count)?;
            name = format!("{}{slash}", renamed.trim_matches('/'));
        }
        let mut rest = if self.junk_paths { path::basename(&name) } else { &name };
        for _ in 0..self.strip_components {
            rest = rest.split_once('/').map_or("", |(_, rest)| rest.trim_start_matches('/'));
        }
        Ok(match &self.top_level {
            _ if matches!(rest, "" | "/") => None,
            Some(top) if !Path::new(rest.trim_start_matches("./")).starts_with(top) => Some(format!("{top}/{rest}")),
            _ => Some(rest.into()),
        })
    }
}

impl Transform {
    /// Reads `s/PATTERN/REPLACEMENT/FLAGS`, or several with semicolons between them.
    fn parse(text: &str) -> Result<Vec<Transform>> {
        let malformed = || format!("extra_opts: cannot read the --transform expression {text}");
        let mut transforms = Vec::new();
        let mut rest = text.chars();
        while let Some(command) = rest.next() {
            let delimiter = rest.next().filter(|_| command == 's').with_context(malformed)?;
            let pattern = until(&mut rest, delimiter).with_context(malformed)?;
            let replacement = until(&mut rest, delimiter).with_context(malformed)?;
            let flags: String = rest.by_ref().take_while(|flag| *flag != ';').collect();
            if let Some(flag) = flags.chars().find(|flag| !"gixrS".contains(*flag)) {
                bail!("extra_opts: the --transform flag {flag} is not supported");
            }
            // In sed's basic syntax it is the escaped form of these that is special.
            let swapped = if flags.contains('x') { "" } else { "(){}|+?" };
            let escape = |escaped: bool, character: char| format!("{}{character}", if escaped { "\\" } else { "" });
            let pattern: String =
                pattern.iter().map(|&(escaped, c)| escape(escaped != swapped.contains(c), c)).collect();
            let replacement = replacement.iter().map(|&pair| match pair {
                (false, '&') => "\\g<0>".into(),
                (true, digit @ '0'..='9') => format!("\\g<{digit}>"),
                (_, other) => escape(other == '\\', other),
            });
            transforms.push(Transform {
                regex: Regex::with_flags(&pattern, Flags { ignore_case: flags.contains('i'), ..Flags::default() })?,
                replacement: replacement.collect(),
                count: usize::from(!flags.contains('g')),
            });
        }
        Ok(transforms)
    }
}

/// The characters up to a delimiter, each with whether a backslash came before it.
fn until(text: &mut std::str::Chars, delimiter: char) -> Option<Vec<(bool, char)>> {
    let mut part = Vec::new();
    loop {
        match text.next()? {
            '\\' => part.push((true, text.next()?)),
            character if character == delimiter => return Some(part),
            character => part.push((false, character)),
        }
    }
}
