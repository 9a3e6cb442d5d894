//! Keeps a static binary away from the host's name-service plugins.

/// Static glibc crashes when it loads one of them, so it may use only those built into it. Call this first of all.
#[allow(unsafe_code)]
pub fn limit_name_services() {
    #[cfg(all(target_os = "linux", target_env = "gnu", target_feature = "crt-static"))]
    {
        use std::ffi::{c_char, c_int};

        unsafe extern "C" {
            fn __nss_configure_lookup(database: *const c_char, services: *const c_char) -> c_int;
        }
        let databases = [c"passwd", c"group", c"shadow", c"initgroups", c"services", c"protocols"];
        for (database, services) in databases.map(|name| (name, c"files")).into_iter().chain([(c"hosts", c"files dns")])
        {
            // SAFETY: both are C strings that live for ever, and no lookup has been made yet.
            unsafe { __nss_configure_lookup(database.as_ptr(), services.as_ptr()) };
        }
    }
}
