//! How a setting is declared.

use std::marker::PhantomData;

type Names = &'static [&'static str];

/// A setting whose value is a `T`.
pub struct Setting<T> {
    pub info: Info,
    value: PhantomData<fn() -> T>,
}

impl<T> Setting<T> {
    pub const fn new(info: Info) -> Setting<T> {
        Setting { info, value: PhantomData }
    }
}

/// All that is known of a setting. In each list of names, the last one that is set wins.
#[derive(Clone, Copy, Debug)]
pub struct Info {
    pub name: &'static str,
    doc: &'static str,
    pub kind: Kind,
    /// As it would be written in ansible.cfg. `$ANSIBLE_HOME` stands for that setting.
    pub default: Option<&'static str>,
    /// Each is `section.key`.
    pub ini: Names,
    pub env: Names,
    pub vars: Names,
    pub choices: Names,
    pub plugin: Option<Plugin>,
}

/// The plugin that a setting is an option of.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Plugin {
    /// Such as `connection` or `callback`.
    pub kind: &'static str,
    pub name: &'static str,
    pub option: &'static str,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Kind {
    Boolean,
    Integer,
    Float,
    String,
    /// Separated by commas.
    List,
    Path,
    /// Paths separated by colons.
    PathSpec,
    /// Paths separated by commas.
    PathList,
}

impl Kind {
    /// Ansible's name for it.
    pub fn name(self) -> &'static str {
        match self {
            Kind::Boolean => "boolean",
            Kind::Integer => "integer",
            Kind::Float => "float",
            Kind::String => "string",
            Kind::List => "list",
            Kind::Path => "path",
            Kind::PathSpec => "pathspec",
            Kind::PathList => "pathlist",
        }
    }
}

/// But for `description` and `option`, these are the words of a [`settings!`](crate::settings!) declaration.
impl Info {
    pub const fn new(name: &'static str, doc: &'static str, kind: Kind, default: Names) -> Info {
        let default = default.first().copied();
        Info { name, doc, kind, default, ini: &[], env: &[], vars: &[], choices: &[], plugin: None }
    }

    pub const fn ini(self, ini: Names) -> Info {
        Info { ini, ..self }
    }

    pub const fn env(self, env: Names) -> Info {
        Info { env, ..self }
    }

    pub const fn vars(self, vars: Names) -> Info {
        Info { vars, ..self }
    }

    pub const fn choices(self, choices: Names) -> Info {
        Info { choices, ..self }
    }

    pub const fn plugin(self, &[kind, name, option]: &[&'static str; 3]) -> Info {
        Info { plugin: Some(Plugin { kind, name, option }), ..self }
    }

    pub const fn comma_separated(self, _: &[(); 0]) -> Info {
        Info { kind: Kind::PathList, ..self }
    }

    pub fn description(&self) -> &'static str {
        self.doc.trim()
    }

    /// The name that `ansible-config` shows.
    pub fn option(&self) -> &'static str {
        self.plugin.map_or(self.name, |plugin| plugin.option)
    }
}

/// Declares a file's settings, as `NAME: Type = "default", ini("section.key"), env("NAME"), ..;` under a doc comment.
#[macro_export]
macro_rules! settings {
    ($(
        $(#[doc = $doc:literal])+
        $name:ident: $type:ty $(= $default:expr)? $(, $word:ident($($argument:expr),* $(,)?))*;
    )*) => {
        $(
            $(#[doc = $doc])+
            pub static $name: $crate::Setting<$type> = $crate::Setting::new(
                $crate::Info::new(stringify!($name), concat!($($doc),+), <$type as $crate::Typed>::KIND, &[$($default)?])
                    $(.$word(&[$($argument),*]))*
            );
        )*
        pub(super) static DECLARED: &[&$crate::Info] = &[$(&$name.info),*];
    };
}
