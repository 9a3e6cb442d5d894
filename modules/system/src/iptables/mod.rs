mod rule;

use ferrible_sdk::command::Command;
use ferrible_sdk::prelude::*;

use self::rule::Rule;
use crate::tool::{Presence, tool};

#[derive(Choices, Clone, Copy, PartialEq)]
enum Action {
    Append,
    Insert,
}

#[derive(Choices, Clone, Copy, PartialEq)]
enum IpVersion {
    Ipv4,
    Ipv6,
    Both,
}

/// Manage the running firewall's rules, chains and policies.
///
/// Nothing is saved for the next boot.
///
/// # Examples
/// ```yaml
/// - iptables: {chain: INPUT, protocol: tcp, destination_port: 22, jump: ACCEPT}
/// ```
///
/// # Returns
/// - `rule` (str): The rule, as `iptables` was given it.
#[derive(Args)]
#[args(
    supports_check_mode,
    mutually_exclusive = [["set_dscp_mark", "set_dscp_mark_class"], ["flush", "policy"]],
    required_by = [("set_dscp_mark", ["jump"]), ("set_dscp_mark_class", ["jump"])],
    required_if = [("jump", "TEE", ["gateway"]), ("jump", "tee", ["gateway"]), ("flush", false, ["chain"])]
)]
struct Iptables {
    /// The table.
    #[arg(default = "filter", choices = ["filter", "nat", "mangle", "raw", "security"])]
    table: String,
    /// The chain.
    chain: Option<String>,
    /// Whether the rule, or with no rule the chain, should be there.
    #[arg(default = "present")]
    state: Presence,
    /// Whether a new rule goes last or first.
    #[arg(default = "append")]
    action: Action,
    /// With `insert`, the position of a new rule.
    rule_num: Option<String>,
    /// The firewall to change.
    #[arg(default = "ipv4")]
    ip_version: IpVersion,
    /// Delete every rule of the chain, or of the table.
    #[arg(default = false)]
    flush: bool,
    /// The chain's policy.
    #[arg(choices = ["ACCEPT", "DROP", "QUEUE", "RETURN"])]
    policy: Option<String>,
    /// Create the chain if it is missing; with no rule and `state: absent`, delete it.
    #[arg(default = false)]
    chain_management: bool,
    /// Accepted for Ansible's sake. Listing never looks up names.
    #[arg(default = false, rename = "numeric")]
    _numeric: bool,
    /// The seconds to wait for another program's lock on the firewall.
    wait: Option<String>,
    #[arg(flatten)]
    rule: Rule,
}

impl Iptables {
    fn command(&self, ipv6: bool, operation: &str) -> Result<Command<'static>> {
        let command = tool(if ipv6 { "ip6tables" } else { "iptables" })?.flag("-w", self.wait.is_some());
        Ok(command
            .args(self.wait.iter().filter(|seconds| !seconds.is_empty()))
            .args(["-t", &self.table, operation])
            .args(&self.chain))
    }

    /// The commands that one of the two firewalls needs.
    fn plan(&self, ipv6: bool) -> Result<Vec<Command<'static>>> {
        let command = |operation| self.command(ipv6, operation);
        if self.flush {
            return Ok(vec![command("-F")?]);
        }
        if let Some(policy) = &self.policy {
            let listing = command("-S")?.check()?.stdout;
            let current = listing.lines().find(|line| line.starts_with("-P ")).and_then(|line| line.rsplit(' ').next());
            let differs = current.context("Can't detect current policy")? != policy;
            return Ok(if differs { vec![command("-P")?.arg(policy)] } else { Vec::new() });
        }
        let (rule, wanted) = (self.rule.words(ipv6, self.rule.implies_log()), self.state == Presence::Present);
        let chain_exists = || Ok::<_, Error>(command("-S")?.run()?.success());
        if rule.is_empty() {
            if chain_exists()? == wanted {
                return Ok(Vec::new());
            }
            if !self.chain_management {
                bail!("There is no rule to manage. To create or delete the chain itself, set chain_management.");
            }
            return Ok(vec![command(if wanted { "-N" } else { "-X" })?]);
        }
        let checked = command("-C")?.args(&rule).run()?;
        // 4 means that the firewall could not be read at all, as without root.
        if checked.rc == 4 {
            return Err(checked.error(checked.stderr.trim_end()));
        }
        let mut steps = Vec::new();
        if checked.success() != wanted {
            if wanted && self.chain_management && !chain_exists()? {
                steps.push(command("-N")?);
            }
            let step = match (wanted, self.action) {
                (false, _) => command("-D")?,
                (true, Action::Append) => command("-A")?,
                (true, Action::Insert) => command("-I")?.args(&self.rule_num),
            };
            steps.push(step.args(&rule));
        }
        Ok(steps)
    }
}

fn run(module: &Module, args: Iptables) -> Outcome {
    args.rule.validate()?;
    let mut steps = Vec::new();
    for (ipv6, left_out) in [(false, IpVersion::Ipv6), (true, IpVersion::Ipv4)] {
        if args.ip_version != left_out {
            steps.extend(args.plan(ipv6)?);
        }
    }
    for step in steps.iter().filter(|_| !module.check_mode()) {
        step.check()?;
    }
    module.exit_json().changed(!steps.is_empty()).with(json!({
        "ip_version": args.ip_version,
        "table": args.table,
        "chain": args.chain,
        "flush": args.flush,
        "rule": args.rule.words(args.ip_version == IpVersion::Ipv6, false).join(" "),
        "state": args.state,
        "chain_management": args.chain_management,
        "wait": args.wait,
    }))
}

pub fn definition() -> Definition {
    Definition::new("iptables", run)
}
