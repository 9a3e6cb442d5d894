//! Points rsync at the task's host, and runs the `synchronize` module on the controller or on the delegate.

use ferrible_pycompat::shell;
use ferrible_transport::{CommandLine, Keywords};
use ferrible_value::{Map, Result, Text, Value};

use crate::uploads::flag;
use crate::{Builtin, Context, Step};

pub(super) fn action() -> Builtin {
    let mut action = Builtin::new("synchronize", run);
    action.collection = "ansible.posix";
    action
}

fn run(context: &Context) -> Result<Step> {
    let mut args = context.args.clone();
    if context.arg(&["src"]).is_none() || context.arg(&["dest"]).is_none() {
        return Ok(Step::failed("synchronize requires both src and dest parameters are set"));
    }
    let pulls = context.arg(&["mode"]).is_some_and(|mode| mode.as_str() == Some("pull"));
    let (near, far) = if pulls { ("dest", "src") } else { ("src", "dest") };
    if let Some(program) = context.templar.variable("ansible_rsync_path")? {
        args.insert("_local_rsync_path", program);
    }

    // Where the module would run: the delegate, or else the task's own host.
    let runner = context.engine.target()?;
    let own = context.engine.target_behind_delegate()?;
    let is_delegated = own.is_some();
    if !is_delegated || runner.is_local() {
        anchor(context, &mut args, near)?;
    }
    let host = own.unwrap_or_else(|| runner.clone());
    if is_delegated && context.engine.remote_name() == context.host || host.is_local() && runner.is_local() {
        return context.call("synchronize", args).map(Step::Call);
    }

    let mut ssh = host.login.ssh_command(flag(context, "set_remote_user", true)?)?;
    if is_delegated && !runner.is_local() {
        ssh = for_delegate(context, ssh)?;
    }
    args.insert("_ssh", ssh.into_iter().map(Value::from).collect::<Vec<_>>());
    let path = args.get(far).map(Value::to_text).unwrap_or_default();
    if !path.starts_with("rsync://") {
        let address = &host.login.address;
        args.insert(
            far,
            if address.contains(':') { format!("[{address}]:{path}") } else { format!("{address}:{path}") },
        );
    }
    if is_delegated {
        return context.call("synchronize", args).map(Step::Call);
    }

    if let Some(escalation) = &host.escalation {
        args.set_default("rsync_path", shell::join(["sudo", "-n", "-u", &escalation.user, "rsync"]));
    }
    context.before_side_effect()?;
    let keywords = Keywords { connection: Some("local".into()), ..Keywords::default() };
    let controller = context.services.target("localhost", &keywords, &CommandLine::default(), &|_| Ok(None))?;
    let session = context.services.sessions.open("localhost", &controller)?;
    Ok(Step::Done(session.run(context.call("synchronize", args)?)?))
}

/// Makes a relative path on the controller absolute: under a role's `files/` if it is there, or else by the playbook.
fn anchor(context: &Context, args: &mut Map, name: &str) -> Result<()> {
    let path = args.get(name).map(Value::to_text).unwrap_or_default();
    if path.starts_with(['/', '~', '$']) || path.contains(':') {
        return Ok(());
    }
    let base = context.templar.variable("playbook_dir")?.unwrap_or_default().to_text();
    let found = context
        .find_file("files", &path)
        .map_or_else(|_| format!("{base}/{path}"), |found| Text::from(found.as_path()).to_string());
    args.insert(name, if path.ends_with('/') && !found.ends_with('/') { found + "/" } else { found });
    Ok(())
}

/// A delegate has none of the controller's files, so it gets just the user and the port, unless the task asks for more.
fn for_delegate(context: &Context, ssh: Vec<String>) -> Result<Vec<String>> {
    let mut words = vec!["ssh".to_owned()];
    if !flag(context, "verify_host", false)? {
        words.extend(["-o", "StrictHostKeyChecking=no", "-o", "UserKnownHostsFile=/dev/null"].map(String::from));
    }
    if flag(context, "use_ssh_args", false)? {
        words.extend(ssh.into_iter().skip(1));
    } else {
        let kept = ssh.into_iter().filter(|word| word.starts_with("User=") || word.starts_with("Port="));
        words.extend(kept.flat_map(|option| ["-o".to_owned(), option]));
    }
    Ok(words)
}
