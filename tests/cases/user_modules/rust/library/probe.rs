#!/usr/bin/env cargo
---
[dependencies]
hex = "0.4"
---
use ferrible_sdk::prelude::*;

/// Do as the task says.
#[derive(Args)]
struct Probe {
    /// What to do.
    act: String,
    #[arg(no_log, env = "PROBE_TOKEN")]
    token: Option<String>,
}

fn run(module: &Module, args: Probe) -> Outcome {
    println!("{{\"failed\": true}}");
    std::process::Command::new("echo").arg("{}").status()?;
    match args.act.as_str() {
        "panic" => panic!("holding {:?}", args.token),
        "error" => drop(std::fs::read("/no/such/file")?),
        "exit" => std::process::exit(7),
        "stranger" => assert!(ferrible_sdk::nix::unistd::User::from_name("no-such-user")?.is_none()),
        _ => {}
    }
    module.exit_json().msg(format!("{} {} {:?}", include_str!("word.txt").trim(), hex::encode("hi"), args.token))
}
