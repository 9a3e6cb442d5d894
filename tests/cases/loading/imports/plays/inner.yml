- hosts: localhost
  gather_facts: false
  vars: {who: play}
  tasks:
    - debug: {msg: "{{ who }} in {{ playbook_dir | basename }}"}
