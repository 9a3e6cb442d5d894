- hosts: a
  gather_facts: false
  environment: {OUTER: play, BOTH: play}
  module_defaults:
    debug: {msg: by default}
    ansible.builtin.stat: {path: "{{ never_rendered }}"}
  tasks:
    - {shell: echo $OUTER $BOTH, environment: {BOTH: "{{ 'task' }}"}, register: out}
    - debug: {msg: "{{ out.stdout }}"}
    - debug:
    - debug: {msg: "{{ omit }}"}
    - {command: "true", check_mode: true}
    - {action: "{{ 'debug' }}", args: {msg: chosen late}}
    - debug: {msg: "{{ ansible_host }} {{ ansible_connection }} {{ ansible_version.minor }} {{ ansible_check_mode }}"}
    - {name: "A name with {{ nope }} in it", debug: {var: nope}, module_defaults: {debug: {}}}
