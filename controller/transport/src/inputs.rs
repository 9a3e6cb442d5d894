//! The places where a connection's settings come from. Variables beat keywords, which beat the command line, which
//! beats the configuration.

use std::fmt;

use ferrible_config::{Config, Setting, Typed};
use ferrible_pycompat::shell;
use ferrible_value::{Error, Result, Value};

/// A host's variables, rendered.
pub type Variables<'a> = &'a dyn Fn(&str) -> Result<Option<Value>>;

/// A task's connection keywords, rendered, with what it inherits from its blocks, role and play.
#[derive(Clone, Default, Debug)]
pub struct Keywords {
    pub connection: Option<String>,
    pub remote_user: Option<String>,
    pub port: Option<i64>,
    pub r#become: Option<bool>,
    pub become_user: Option<String>,
    pub become_method: Option<String>,
    pub become_flags: Option<String>,
    pub become_exe: Option<String>,
}

/// The connection and become flags that were given.
#[derive(Clone, Default, Debug)]
pub struct CommandLine {
    pub connection: Option<String>,
    pub remote_user: Option<String>,
    pub private_key_file: Option<String>,
    pub timeout: Option<i64>,
    pub ssh_common_args: Option<String>,
    pub ssh_extra_args: Option<String>,
    pub password: Option<Secret>,
    pub r#become: bool,
    pub become_user: Option<String>,
    pub become_method: Option<String>,
    pub become_password: Option<Secret>,
}

/// Text that `Debug` does not print.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Secret(pub String);

impl From<String> for Secret {
    fn from(text: String) -> Secret {
        Secret(text)
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret")
    }
}

pub(crate) struct Inputs<'a> {
    pub config: &'a Config,
    pub host_name: &'a str,
    pub keywords: &'a Keywords,
    pub command_line: &'a CommandLine,
    pub variables: Variables<'a>,
}

impl Inputs<'_> {
    /// `given` is the keyword's value, or else the command line's.
    pub fn pick<T: Typed>(&self, setting: &Setting<T>, given: Option<T>) -> Result<T> {
        Ok(self.config.from_variables(setting, self.variables)?.or(given).unwrap_or_else(|| self.config.get(setting)))
    }

    pub fn get<T: Typed>(&self, setting: &Setting<T>) -> Result<T> {
        self.pick(setting, None)
    }

    /// Empty text counts as none.
    pub fn text(&self, setting: &Setting<Option<String>>, given: Option<&String>) -> Result<Option<String>> {
        let variable = self.config.from_variables(setting, self.variables)?.flatten();
        let text = variable.or_else(|| given.cloned()).or_else(|| self.config.get(setting));
        Ok(text.filter(|text| !text.is_empty()))
    }

    pub fn secret(&self, setting: &Setting<Option<String>>, given: Option<&Secret>) -> Result<Option<Secret>> {
        Ok(self.text(setting, given.map(|secret| &secret.0))?.map(Secret))
    }

    pub fn words(&self, setting: &Setting<Option<String>>, given: Option<&String>) -> Result<Vec<String>> {
        self.text(setting, given)?.map_or(Ok(Vec::new()), |text| split(&text))
    }

    pub fn variable(&self, name: &str) -> Result<Option<Value>> {
        Ok((self.variables)(name)?.filter(|value| !matches!(value, Value::None | Value::Omit)))
    }

    pub fn variable_text(&self, name: &str) -> Result<Option<String>> {
        Ok(self.variable(name)?.map(|value| value.to_text().to_string()))
    }

    pub fn address(&self, setting: &Setting<Option<String>>) -> Result<String> {
        let address = self.text(setting, None)?.unwrap_or_else(|| self.host_name.to_owned());
        not_an_option("host", address)
    }

    pub fn user(&self, setting: &Setting<Option<String>>) -> Result<Option<String>> {
        let given = self.keywords.remote_user.as_ref().or(self.command_line.remote_user.as_ref());
        self.text(setting, given)?.map(|user| not_an_option("user", user)).transpose()
    }
}

pub(crate) fn split(text: &str) -> Result<Vec<String>> {
    shell::split(text).map_err(|error| Error::new(format!("Cannot split the arguments {text:?}: {error}")))
}

/// Names come from inventories, which may come from anywhere.
pub(crate) fn not_an_option(what: &str, name: String) -> Result<String> {
    if name.starts_with('-') || name.contains(char::is_control) {
        return Err(Error::new(format!("{name:?} is not a valid {what} name.")));
    }
    Ok(name)
}
