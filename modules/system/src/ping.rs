use ferrible_sdk::prelude::*;

/// Check that a host can be logged in to and can run modules.
///
/// This is not an ICMP ping.
///
/// # Returns
/// - `ping` (str): The value of `data`.
#[derive(Args)]
#[args(supports_check_mode)]
struct Ping {
    /// What to answer. The word `crash` makes the task fail instead.
    #[arg(default = "pong")]
    data: String,
}

fn run(module: &Module, args: Ping) -> Outcome {
    if args.data == "crash" {
        return module.fail_json("Task failed: Module failed: boom");
    }
    module.exit_json().set("ping", args.data)
}

pub fn definition() -> Definition {
    Definition::new("ping", run)
}
