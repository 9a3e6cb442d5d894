- hosts: a
  gather_facts: false
  tasks:
    - {command: "printf '%s' {{ '{' }}{{ '{' }}6*7}}", register: out}
    - set_fact: {kept: "{{ out.stdout }}"}
    - {debug: {msg: "{{ item }} {{ kept }} {{ hostvars.a.kept }}"}, loop: "{{ out.stdout_lines }}"}
    - {debug: {msg: "{{ item }}"}, with_items: "{{ out.stdout_lines }}"}
    - {debug: {var: "{{ out.stdout[2:5] }}"}, ignore_errors: true}
    - {debug: {}, when: "{{ out.stdout[2:5] ~ ' == 42' }}", ignore_errors: true}
