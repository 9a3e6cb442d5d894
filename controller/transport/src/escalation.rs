//! `become`: the command that gets a shell as another user.

use ferrible_config::settings;
use ferrible_protocol::Escalation;
use ferrible_pycompat::shell::{self, quote};
use ferrible_value::{Error, Result};

use crate::inputs::{Inputs, Secret, not_an_option, split};

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Become {
    pub user: String,
    /// "sudo", "su" or "doas".
    pub method: &'static str,
    /// Shell text, as are the flags.
    pub exe: String,
    pub flags: String,
    password: Option<Secret>,
    /// What su's prompt may say, if the user has narrowed that down.
    su_prompts: Vec<String>,
}

/// Options of sudo whose value may follow in the same word, where an `n` is not the option `-n`.
const SUDO_OPTIONS_WITH_VALUES: &str = "aCcDghpRrTtUu";

impl Become {
    pub(crate) fn resolve(inputs: &Inputs) -> Result<Option<Become>> {
        let (keywords, given) = (inputs.keywords, inputs.command_line);
        let wanted = match inputs.variable("ansible_become")? {
            Some(value) => value.to_bool().ok_or_else(|| {
                Error::new(format!("ansible_become must be a boolean, not {:?}.", value.to_text().as_str()))
            })?,
            None => keywords.r#become.unwrap_or_else(|| given.r#become || inputs.config.get(&settings::DEFAULT_BECOME)),
        };
        if !wanted {
            return Ok(None);
        }
        let method = inputs.variable_text("ansible_become_method")?;
        let method = method.or_else(|| keywords.become_method.clone()).or_else(|| given.become_method.clone());
        let method = method.unwrap_or_else(|| inputs.config.get(&settings::DEFAULT_BECOME_METHOD));
        use settings::*;
        let (method, user, exe, flags, password) = match crate::target::short_name(&method) {
            "sudo" => ("sudo", &SUDO_USER, &SUDO_EXE, &SUDO_FLAGS, &SUDO_PASSWORD),
            "su" => ("su", &SU_USER, &SU_EXE, &SU_FLAGS, &SU_PASSWORD),
            "doas" | "community.general.doas" => ("doas", &DOAS_USER, &DOAS_EXE, &DOAS_FLAGS, &DOAS_PASSWORD),
            _ => {
                let error = Error::new(format!("The become method '{method}' is not supported."));
                return Err(error.with_help("The methods are sudo, su and doas."));
            }
        };
        let user = inputs.pick(user, keywords.become_user.clone().or_else(|| given.become_user.clone()))?;
        let exe = inputs.pick(exe, keywords.become_exe.clone())?;
        let mut flags = inputs.pick(flags, keywords.become_flags.clone())?;
        let password = inputs.secret(password, given.become_password.as_ref())?;
        if password.as_ref().is_some_and(|password| password.0.contains('\n')) {
            return Err(Error::new("The become password has a line break in it, which no prompt can accept."));
        }
        if method == "sudo" {
            if password.is_some() {
                flags = interactive(&flags)?;
            }
            if let Some(folder) = inputs.text(&SUDO_CHDIR, None)? {
                flags = format!("{flags} --chdir={}", quote(&folder));
            }
        }
        let user = if user.is_empty() { "root".into() } else { not_an_option("user", user)? };
        let su_prompts = if method == "su" { inputs.get(&SU_PROMPTS)? } else { Vec::new() };
        Ok(Some(Become {
            su_prompts,
            user,
            method,
            exe: if exe.is_empty() { method.into() } else { exe },
            flags,
            password,
        }))
    }

    /// How to run a script as the user. `token` is letters and digits that nothing else will print.
    pub fn wrap(&self, shell: &str, script: &str, token: &str, timeout: u64) -> Escalation {
        let Become { exe, flags, .. } = self;
        // Some sudoers files allow only commands that begin with these words.
        let marker = format!("BECOME-SUCCESS-{token}");
        let inner = format!("{shell} -c {}", quote(&format!("echo {marker} ; {script}")));
        let user = quote(&self.user);
        let prompt = (self.method == "sudo").then(|| format!("[sudo via ferrible, key={token}] password:"));
        let command = match (self.method, &prompt) {
            (_, Some(prompt)) => format!("{exe} {flags} -p {} -u {user} {inner}", quote(prompt)),
            ("su", _) => format!("{exe} {flags} {user} -c {}", quote(&inner)),
            _ => format!("{exe} {flags} {} -u {user} {inner}", if self.password.is_some() { "" } else { "-n" }),
        };
        let prompt = prompt.or_else(|| (!self.su_prompts.is_empty()).then(|| self.su_prompts.join("\n")));
        let single_use = exe.split(' ').chain(flags.split(' ')).any(|flag| asks_for_login(self.method, flag));
        let terminal = self.password.is_some() && self.method != "sudo";
        let password = self.password.as_ref().map(|password| password.0.clone());
        let (user, method) = (self.user.clone(), self.method.to_owned());
        Escalation { user, method, command, marker, prompt, password, terminal, single_use, timeout }
    }
}

fn asks_for_login(method: &str, flag: &str) -> bool {
    match flag.strip_prefix('-') {
        Some("" | "-login") => true,
        Some(letters) => !letters.starts_with('-') && letters.contains(if method == "su" { 'l' } else { 'i' }),
        None => false,
    }
}

/// sudo's flags without the one that forbids it to ask.
fn interactive(flags: &str) -> Result<String> {
    let strip = |flag: String| match flag.strip_prefix('-') {
        Some("n" | "-non-interactive") => None,
        Some(letters) if !letters.starts_with('-') => {
            let end = letters.find(|letter| SUDO_OPTIONS_WITH_VALUES.contains(letter)).unwrap_or(letters.len());
            Some(format!("-{}{}", letters[..end].replace('n', ""), &letters[end..]))
        }
        _ => Some(flag),
    };
    let kept = split(flags)?.into_iter().filter_map(strip).map(|flag| shell::quote(&flag).to_string());
    Ok(kept.collect::<Vec<_>>().join(" "))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_non_interactive_flag_is_dropped() {
        let kept = super::interactive("-H -n -Sn --non-interactive -gadmin --login -E").unwrap();
        assert_eq!(kept, "-H -S -gadmin --login -E");
    }
}
