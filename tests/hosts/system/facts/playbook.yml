# Only what is the same on every machine that runs the test hosts.
- hosts: h1
  become: true
  tasks:
    - debug: {msg: "{{ ansible_facts[item] }}"}
      loop: [distribution, distribution_major_version, distribution_release, os_family, pkg_mgr, service_mgr, system, fqdn, domain,
        hostname, dns, user_id, user_dir, effective_user_id, is_chroot, python, all_ipv4_addresses, eth0_1, lo, virtualization_type,
        lsb, ansible_local, lvm]
    - debug:
        msg:
          - "{{ ansible_facts.default_ipv4 | dict2items | rejectattr('key', 'in', ['macaddress', 'mtu']) | items2dict }}"
          - "{{ ansible_facts.eth0.ipv4_secondaries }}"
          - "{{ ansible_facts.locally_reachable_ips.ipv4 }}"
          - "{{ ansible_facts.date_time | sort }}"
          - "{{ ['processor_vcpus', 'memtotal_mb', 'uptime_seconds', 'mounts', 'devices'] | map('extract', ansible_facts) | map('type_debug') }}"
