//! Which code answers to a module's name.

crate::settings! {
    /// Patterns of full names, such as `ansible.posix.*`, for which the installed collection's own module runs
    /// although ferrible has a native one.
    ORIGINAL_MODULES: Vec<String> = "", ini("ferrible.original_modules"), env("FERRIBLE_ORIGINAL_MODULES");
}
