//! An action plugin written in Python. It runs in the helper, and what it does to the host is done from here.

use ferrible_playbook::model::{Action, Keyword, Provider, Task};
use ferrible_python::{ActionRequest, Errand, ErrandKind, PythonPlugins};
use ferrible_template::Overlay;
use ferrible_value::{Map, Result, Value, map, notice};

use crate::{Context, Modes, Shown, Step};

pub(crate) fn run(context: &Context) -> Result<Step> {
    context.before_side_effect()?;
    let (services, action) = (context.services, context.action);
    notice::verbose(1, format_args!("Running the action plugin '{}' through Python", action.resolved));
    let request = ActionRequest {
        name: &action.resolved,
        task: task_attributes(context),
        play_context: play_context(context)?,
        role: context.task.role.as_ref().map(|role| map! { "_role_name" => &role.name, "_role_path" => &*role.path }),
    };
    let plugins =
        PythonPlugins::new(services.config.clone(), services.loader.clone(), services.project.finder().clone());
    let mut result = plugins.run_action(request, context.templar, &|errand| run_errand(context, errand))?;
    if result.flag("_ansible_verbose_always") {
        context.show(Shown::Always);
    }
    result
        .entries_mut()
        .retain(|key, _| !key.as_str().is_some_and(|key| key.starts_with("_ansible_") && key != "_ansible_no_log"));
    let awaits_job = context.modes.async_limit.is_some() && !context.modes.poll.is_zero();
    if awaits_job && !["ansible_job_id", "failed", "skipped"].iter().any(|key| result.flag(key)) {
        return Ok(Step::failed("No job id was returned by the async task"));
    }
    Ok(Step::Done(result))
}

/// Whether the task's action plugin runs for one host only. Its text says so, since Python needn't have started yet.
pub fn bypasses_host_loop(task: &Task) -> bool {
    let Provider::Files { action_plugin: Some(path), .. } = &task.action.provider else { return false };
    let sets_it = |line: &str| line.replace(' ', "").starts_with("BYPASS_HOST_LOOP=True");
    std::fs::read(path).is_ok_and(|code| String::from_utf8_lossy(&code).lines().any(sets_it))
}

fn task_attributes(context: &Context) -> Map {
    let Modes { check_mode, diff, no_log, async_limit, .. } = context.modes;
    let remote = context.engine.remote_name();
    map! {
        "action" => &context.action.written,
        "_resolved_action" => &context.action.resolved,
        "name" => context.task.name.clone().unwrap_or_default(),
        "args" => context.args.clone(),
        "collections" => context.task.frame.nearest(Keyword::Collections).next(),
        "delegate_to" => (remote != context.host).then_some(remote),
        "async_val" => async_limit.map_or(0, |limit| limit.as_secs()),
        "check_mode" => check_mode,
        "diff" => diff,
        "no_log" => no_log,
    }
}

fn play_context(context: &Context) -> Result<Map> {
    let Modes { check_mode, diff, no_log, .. } = context.modes;
    let mut attributes = map! { "check_mode" => check_mode, "diff" => diff, "no_log" => no_log };
    // A plugin that never connects must work even for a host whose connection isn't supported.
    if let Ok(target) = context.engine.target() {
        attributes.update(&map! {
            "connection" => target.login.connection,
            "remote_addr" => target.login.address,
            "remote_user" => target.login.user,
            "port" => context.engine.remote_variable("ansible_port")?,
            "become" => target.escalation.is_some(),
            "become_method" => target.escalation.as_ref().map(|escalation| escalation.method),
            "become_user" => target.escalation.map_or(Value::None, |escalation| escalation.user.into()),
        });
    }
    Ok(attributes)
}

fn run_errand(context: &Context, errand: Errand) -> Result<Map> {
    let resolve = |name| context.services.project.resolve(context.task, name);
    let mut action: Action = resolve(&errand.name)?;
    // The plugin itself may be what the name stands for first.
    match &mut action.provider {
        Provider::Files { action_plugin, module: Some(_), .. } => *action_plugin = None,
        Provider::Files { .. } => {
            action =
                resolve(&format!("ansible.builtin.{}", errand.name.rsplit('.').next().unwrap_or_default()).into())?;
        }
        _ => {}
    }
    let mut modes = context.modes;
    modes.async_limit = modes.async_limit.filter(|_| errand.kind == ErrandKind::AsyncModule);
    modes.check_mode &= errand.kind != ErrandKind::Chore;
    let scope = Overlay { top: &errand.variables, base: context.templar.scope() };
    let templar = context.templar.with_scope(&scope);
    let what = (context.task, &action, &errand.args);
    let inner = Context::new(context.services, context.engine, what, context.host, &templar, modes);
    let started = inner.start(crate::run(&inner)?, None, &|| Ok(()))?;
    started.map_or_else(Ok, |sent| sent.wait(&|news| context.engine.report(news)))
}
