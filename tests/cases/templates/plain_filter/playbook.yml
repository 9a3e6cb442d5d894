# A filter that imports nothing from Ansible needs only python3.
- hosts: localhost
  gather_facts: false
  tasks:
    - debug: {msg: "{{ item | plural('box', ending='es') }}, {{ nope | plural('box') | default('none') }}"}
      loop: [1, 2]
    - debug: {msg: "{{ 1 | plurals('box') }}"}
      ignore_errors: true
