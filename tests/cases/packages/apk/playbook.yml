- hosts: localhost
  gather_facts: false
  ignore_errors: true
  module_defaults:
    community.general.apk: {world: "{{ playbook_dir }}/world"}
  tasks:
    - community.general.apk: {name: unborn}
      check_mode: true
    - community.general.apk: "{{ item }}"
      loop:
        - {update_cache: true}
        - {name: [curl, old]}
        - {name: curl, state: installed}
        - {name: dependency}
        - {name: old, state: latest}
        - {upgrade: true}
        - {upgrade: true}
        - {name: curl, state: absent}
        - {name: curl, state: removed}
        - {name: nosuch}
