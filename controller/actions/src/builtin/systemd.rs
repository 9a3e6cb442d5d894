use super::systemd_service::call;
use crate::Builtin;

/// The older name of `systemd_service`.
pub(super) fn action() -> Builtin {
    Builtin::new("systemd", |context| call(context, "systemd")).supports_async()
}
