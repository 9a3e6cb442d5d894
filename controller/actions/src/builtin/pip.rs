//! Without an `executable` or a `virtualenv`, pip is that of the interpreter that Ansible would have used.

use super::setup::with_interpreter;
use crate::{Builtin, Step};

pub(super) fn action() -> Builtin {
    Builtin::new("pip", |context| context.call("pip", with_interpreter(context, context.args.clone())).map(Step::Call))
        .supports_async()
}
