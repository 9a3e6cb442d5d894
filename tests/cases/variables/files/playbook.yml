- hosts: all
  gather_facts: false
  vars_files:
    - vars/common.yml
    - ["vars/{{ group_names[0] }}.yml", vars/fallback.yml]
  tasks:
    - debug: {msg: "{{ where }} {{ derived }}"}
    - include_vars: {dir: vars, name: all, ignore_files: [web.yml], hash_behaviour: merge}
    - {debug: {var: all.nested}, run_once: true}
    - include_vars: fallback.yml
    - debug: {msg: "{{ where }} {{ derived }}"}
    - {include_vars: missing.yml, ignore_errors: true}
