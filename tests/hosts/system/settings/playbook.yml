- hosts: h1
  become: true
  gather_facts: false
  ignore_errors: true
  tasks:
    - {name: Would set a parameter, ansible.posix.sysctl: &forward {name: net.ipv4.ip_forward, value: true, sysctl_file: /etc/sysctl.d/test.conf, reload: false}, check_mode: true}
    - {name: Set a parameter, ansible.posix.sysctl: *forward}
    - {name: Keep it, ansible.posix.sysctl: *forward}
    - {name: Set another, sysctl: name=vm.swappiness value=5 sysctl_file=/etc/sysctl.d/test.conf reload=false}
    - {name: Remove it, sysctl: name=vm.swappiness state=absent sysctl_file=/etc/sysctl.d/test.conf reload=false}
    - {name: An unknown one, sysctl: name=net.missing value=1 sysctl_file=/etc/sysctl.d/bad.conf}
    - {name: No value, sysctl: name=net.missing}

    - {name: Would mount, ansible.posix.mount: &mount {path: /mnt/a b, src: tmpfs, fstype: tmpfs, opts: size=1m, state: mounted}, check_mode: true}
    - {name: Mount, ansible.posix.mount: *mount}
    - {name: Stay mounted, ansible.posix.mount: *mount}
    - {name: Other options, mount: {<<: *mount, opts: size=2m, boot: false}}
    - {name: Describe it, mount_facts: {sources: [static], fstypes: [tmp*]}, no_log: true}
    - debug: {msg: "{{ ansible_facts.mount_points['/mnt/a b'] | dict2items | rejectattr('key', 'search', 'inode') | items2dict }}"}
    - {name: Remount, mount: {path: /mnt/a b, state: remounted}}
    - {name: Unmount, mount: {path: /mnt/a b, state: unmounted}}
    - {name: Stay unmounted, mount: {path: /mnt/a b, state: unmounted}}
    - {name: Remove the mount, mount: {path: /mnt/a b, state: absent}}
    - {name: Without an entry, mount: path=/mnt/brief src=tmpfs fstype=tmpfs state=ephemeral}
    - {name: Bind, mount: &bind {path: /mnt/bound, src: /usr/share, fstype: none, opts: bind, state: mounted}}
    - {name: Stay bound, mount: *bind}
    - {name: A failed mount leaves nothing, mount: path=/mnt/x/y src=/dev/missing fstype=ext4 state=mounted}
    - {name: Swap, mount: "path=none src=/swap{{ item }} fstype=swap opts=sw state=present", loop: [1, 2, 1]}

    - {name: Would install an alternative, community.general.alternatives: &tool {name: tool, link: /usr/local/bin/tool, path: /bin/true, subcommands: [{name: aid, link: /usr/local/bin/aid, path: /bin/false}]}, check_mode: true}
    - {name: Install an alternative, community.general.alternatives: *tool}
    - {name: Keep the alternative, community.general.alternatives: *tool}
    - {name: Add a better one, alternatives: name=tool path=/bin/false priority=70 state=present}
    - {name: Let priority choose, alternatives: name=tool path=/bin/false state=auto}
    - {name: Remove an alternative, alternatives: name=tool path=/bin/false state=absent}
    - {name: A missing program, alternatives: name=tool path=/bin/missing}
    - {name: No link, alternatives: name=other path=/bin/true}

    - {name: Would set the zone, community.general.timezone: name=Asia/Tokyo, check_mode: true}
    - {name: Set the zone, community.general.timezone: name=Asia/Tokyo}
    - {name: Keep the zone, timezone: name=Asia/Tokyo}
    - {name: No such zone, timezone: name=Asia/Atlantis}
    - {name: Generate a locale, community.general.locale_gen: name=de_CH}
    - {name: Keep the locale, locale_gen: name=de_CH, check_mode: true}
    - {name: No such locale, locale_gen: name=xx_XX, no_log: true}
    - {name: Would rename the host, hostname: name=web.example.test, check_mode: true, no_log: true}
    - {name: Rename the host, hostname: name=web.example.test}
    - {name: Keep the name, hostname: name=web.example.test}

    - name: Would add a rule
      iptables: &rule {chain: INPUT, protocol: tcp, source: "!10.0.0.1", destination_port: 81, syn: match, ctstate: NEW, limit: 2/second, jump: ACCEPT, comment: a b}
      check_mode: true
    - {name: Add a rule, iptables: *rule}
    - {name: Keep the rule, iptables: *rule}
    - {name: Insert one, iptables: {chain: INPUT, protocol: udp, destination_ports: [1, "5:9"], src_range: 10.1.1.1-10.1.1.9, reject_with: icmp-port-unreachable, action: insert}}
    - {name: Remove a rule, iptables: {<<: *rule, state: absent}}
    - {name: Add a chain, iptables: chain=EXTRA chain_management=true}
    - {name: Keep the chain, iptables: chain=EXTRA chain_management=true}
    - {name: Flush it, iptables: chain=EXTRA flush=true}
    - {name: Remove it, iptables: chain=EXTRA chain_management=true state=absent}
    - {name: Set a policy, iptables: chain=FORWARD policy=DROP}
    - {name: Keep the policy, iptables: chain=FORWARD policy=DROP}
    - {name: Logging needs its target, iptables: chain=INPUT jump=DROP log_prefix=x}
    - name: Every option's place
      check_mode: true
      iptables: {chain: INPUT, table: mangle, wait: 1, protocol: tcp, source: 10.0.0.1, destination: 10.0.0.2, match: [tcp], tcp_flags: {flags: [ALL], flags_set: [ACK, SYN]},
        jump: TEE, gateway: 10.0.0.3, to_destination: td, destination_ports: [1, 2], to_source: ts, goto: gt, in_interface: i, out_interface: o, fragment: f,
        set_counters: sc, source_port: sp, destination_port: dp, to_ports: tp, set_dscp_mark: 1, syn: negate, ctstate: [A, B], src_range: sr, dst_range: dr,
        match_set: ms, match_set_flags: src, limit: l, limit_burst: lb, uid_owner: "!u", gid_owner: g, reject_with: rw, icmp_type: it, comment: c}

    - {name: Answer prompts, expect: {command: "sh -c 'printf Name:; read a; printf Name:; read b; echo got $a $b'", responses: {"(?i)name": [x, 2]}}}
    - {name: A failing program, expect: {command: "false", responses: {a: b}}}
    - {name: A silent program, expect: {command: sleep 60, responses: {a: b}, timeout: 1}}
    - {name: A missing program, expect: {command: missing, responses: {a: b}}}
    - {name: Nothing to do, expect: {command: "false", responses: {a: b}, creates: /etc}}
