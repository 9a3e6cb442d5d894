//! A rule's options, and the words that `iptables` wants for them.

use ferrible_sdk::prelude::*;

#[derive(Choices, Clone, Copy, PartialEq)]
enum Syn {
    Ignore,
    Match,
    Negate,
}

#[derive(Args)]
struct TcpFlags {
    /// The flags to look at.
    flags: Option<Vec<String>>,
    /// Those of them that must be set.
    flags_set: Option<Vec<String>>,
}

#[derive(Args)]
pub struct Rule {
    /// The protocol. Here and in the other matches, a leading `!` inverts the test.
    protocol: Option<String>,
    /// The source address or network.
    source: Option<String>,
    /// The destination address or network.
    destination: Option<String>,
    /// Match extensions to load.
    #[arg(rename = "match", default = [])]
    matches: Vec<String>,
    /// TCP flags to match.
    tcp_flags: Option<TcpFlags>,
    /// The target.
    jump: Option<String>,
    /// Where the `TEE` target sends its copy.
    gateway: Option<String>,
    /// Text before each message of the `LOG` target.
    log_prefix: Option<String>,
    /// The level of those messages.
    #[arg(choices = ["0", "1", "2", "3", "4", "5", "6", "7", "emerg", "alert", "crit", "error", "warning", "notice", "info", "debug"])]
    log_level: Option<String>,
    /// A chain to continue in, without returning.
    goto: Option<String>,
    /// The interface that the packet came in on.
    in_interface: Option<String>,
    /// The interface that it will leave by.
    out_interface: Option<String>,
    /// Match later fragments of a packet.
    fragment: Option<String>,
    /// The rule's first packet and byte counts.
    set_counters: Option<String>,
    /// The source port, or a range `first:last`.
    source_port: Option<String>,
    /// The destination port, or a range.
    destination_port: Option<String>,
    /// Several destination ports or ranges.
    #[arg(default = [])]
    destination_ports: Vec<String>,
    /// The ports to redirect or masquerade to.
    to_ports: Option<String>,
    /// The new destination, for `DNAT`.
    to_destination: Option<String>,
    /// The new source, for `SNAT`.
    to_source: Option<String>,
    /// Whether to match packets that open a connection, or all others.
    #[arg(default = "ignore")]
    syn: Syn,
    /// The DSCP mark to set, as a number.
    set_dscp_mark: Option<String>,
    /// The DSCP mark to set, as a class.
    set_dscp_mark_class: Option<String>,
    /// A comment to keep with the rule.
    comment: Option<String>,
    /// The connection states to match.
    #[arg(default = [])]
    ctstate: Vec<String>,
    /// A range of source addresses.
    src_range: Option<String>,
    /// A range of destination addresses.
    dst_range: Option<String>,
    /// An ipset to match.
    match_set: Option<String>,
    /// Which of the packet's addresses to look up in that set.
    #[arg(choices = ["src", "dst", "src,dst", "dst,src", "dst,dst", "src,src"])]
    match_set_flags: Option<String>,
    /// The highest average rate of matches, such as `5/minute`.
    limit: Option<String>,
    /// How many may match before `limit` applies.
    limit_burst: Option<String>,
    /// The user who sent the packet.
    uid_owner: Option<String>,
    /// That user's group.
    gid_owner: Option<String>,
    /// The error to answer with. Implies the `REJECT` target.
    reject_with: Option<String>,
    /// The ICMP type to match.
    icmp_type: Option<String>,
}

#[derive(Default)]
struct Words(Vec<String>);

impl Words {
    fn add(&mut self, words: &[&str]) -> &mut Self {
        self.0.extend(words.iter().map(|word| (*word).to_owned()));
        self
    }

    fn option(&mut self, flag: &str, value: &Option<String>) -> &mut Self {
        match value.as_deref().map(|value| (value, value.strip_prefix('!'))) {
            Some((_, Some(inverted))) => self.add(&["!", flag, inverted]),
            Some((value, None)) => self.add(&[flag, value]),
            None => self,
        }
    }

    fn extension(&mut self, name: &str, needed: bool) -> &mut Self {
        if needed { self.add(&["-m", name]) } else { self }
    }
}

fn joined(items: &[String]) -> Option<String> {
    (!items.is_empty()).then(|| items.join(","))
}

impl Rule {
    fn jumps_to(&self, target: &str) -> bool {
        self.jump.as_ref().is_some_and(|jump| jump.eq_ignore_ascii_case(target))
    }

    fn logs(&self) -> bool {
        self.log_prefix.is_some() || self.log_level.is_some()
    }

    pub fn validate(&self) -> Result<()> {
        if self.logs() && self.jump.is_some() && !self.jumps_to("LOG") {
            bail!("Logging options can only be used with the LOG jump target.");
        }
        Ok(())
    }

    /// Whether only a target is missing for the rule to do what its options ask.
    pub fn implies_log(&self) -> bool {
        self.logs() && self.jump.is_none()
    }

    /// In Ansible's order, since `iptables --check` finds a rule only if its extensions come in the same order.
    pub fn words(&self, ipv6: bool, add_log_target: bool) -> Vec<String> {
        let loaded = |name: &str| self.matches.iter().any(|loaded| loaded == name);
        let mut words = Words::default();
        words.option("-p", &self.protocol).option("-s", &self.source).option("-d", &self.destination);
        for name in &self.matches {
            words.extension(name, true);
        }
        if let Some(TcpFlags { flags: Some(flags), flags_set: Some(set) }) = &self.tcp_flags {
            words.add(&["--tcp-flags", &flags.join(","), &set.join(",")]);
        }
        words.option("-j", &self.jump.clone().or_else(|| add_log_target.then(|| "LOG".to_owned())));
        words.option("--gateway", &self.gateway.clone().filter(|_| self.jumps_to("TEE")));
        words.option("--log-prefix", &self.log_prefix).option("--log-level", &self.log_level);
        words.option("--to-destination", &self.to_destination);
        words
            .extension("multiport", !self.destination_ports.is_empty())
            .option("--dports", &joined(&self.destination_ports));
        words.option("--to-source", &self.to_source).option("-g", &self.goto);
        words.option("-i", &self.in_interface).option("-o", &self.out_interface);
        words.option("-f", &self.fragment).option("-c", &self.set_counters);
        words.option("--source-port", &self.source_port).option("--destination-port", &self.destination_port);
        words.option("--to-ports", &self.to_ports);
        for (flag, mark) in [("--set-dscp", &self.set_dscp_mark), ("--set-dscp-class", &self.set_dscp_mark_class)] {
            words.option(flag, mark);
            if mark.is_some() && !self.jumps_to("DSCP") {
                words.add(&["-j", "DSCP"]);
            }
        }
        words.add(match self.syn {
            Syn::Ignore => &[],
            Syn::Match => &["--syn"],
            Syn::Negate => &["!", "--syn"],
        });
        if loaded("state") && !loaded("conntrack") {
            words.option("--state", &joined(&self.ctstate));
        } else {
            words
                .extension("conntrack", !self.ctstate.is_empty() && !loaded("conntrack"))
                .option("--ctstate", &joined(&self.ctstate));
        }
        words.extension("iprange", (self.src_range.is_some() || self.dst_range.is_some()) && !loaded("iprange"));
        words.option("--src-range", &self.src_range).option("--dst-range", &self.dst_range);
        words.extension("set", self.match_set.is_some() && !loaded("set")).option("--match-set", &self.match_set);
        words.0.extend(self.match_set_flags.clone());
        words.extension("limit", self.limit.is_some() || self.limit_burst.is_some());
        words.option("--limit", &self.limit).option("--limit-burst", &self.limit_burst);
        words.extension("owner", self.uid_owner.is_some()).option("--uid-owner", &self.uid_owner);
        words
            .extension("owner", self.gid_owner.is_some() && self.uid_owner.is_none())
            .option("--gid-owner", &self.gid_owner);
        if self.reject_with.is_some() && self.jump.is_none() {
            words.add(&["-j", "REJECT"]);
        }
        words.option("--reject-with", &self.reject_with);
        words.option(if ipv6 { "--icmpv6-type" } else { "--icmp-type" }, &self.icmp_type);
        words.extension("comment", self.comment.is_some()).option("--comment", &self.comment);
        words.0
    }
}
