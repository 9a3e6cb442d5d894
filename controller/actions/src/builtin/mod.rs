//! One file for each action.

macro_rules! actions {
    ($($module:ident),* $(,)?) => {
        $(mod $module;)*

        pub(crate) fn all() -> Vec<crate::Builtin> {
            vec![$($module::action()),*]
        }
    };
}

actions! {
    add_host,
    assemble,
    assert,
    copy,
    debug,
    fail,
    fetch,
    gather_facts,
    group_by,
    include_vars,
    package,
    pause,
    pip,
    raw,
    reboot,
    script,
    service,
    set_fact,
    set_stats,
    setup,
    synchronize,
    systemd,
    systemd_service,
    template,
    unarchive,
    uri,
    validate_argument_spec,
    wait_for_connection,
}
