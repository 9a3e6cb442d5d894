- hosts: localhost
  gather_facts: false
  tasks:
    - file: {path: "{{ playbook_dir }}/changed", state: touch}
    - broken:
