use super::systemd_service::call;
use crate::Builtin;

pub(super) fn action() -> Builtin {
    Builtin::new("service", |context| call(context, "service")).supports_async()
}
