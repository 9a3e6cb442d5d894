- hosts: localhost
  gather_facts: false
  tasks:
    - setup: {fact_path: "{{ playbook_dir }}/facts.d", filter: "*local"}
      register: local
    - debug: var=local.ansible_facts.ansible_local
    - setup: {gather_subset: "{{ item }}", filter: [user_id, kernel, interfaces, memtotal_mb, ansible_os_*, gather_subset]}
      loop: [all, "!all", "!hardware", "all,!hardware", "!all,!min", "!all,!min,default_ipv4", "!min,mounts"]
      register: subsets
    - debug:
        msg: "{{ subsets.results | map(attribute='ansible_facts') | map('sort') | map('join', ' ') }}"
    - setup: gather_subset=nonsense
      register: refused
      ignore_errors: true
    - debug: var=refused.msg
