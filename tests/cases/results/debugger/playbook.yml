- hosts: a
  gather_facts: false
  debugger: on_failed
  tasks:
    - {name: Needs a variable, debug: {msg: "{{ greeting }}"}}
    - {name: Needs an argument, command: {cmd: "false"}}
    - {name: Stays failed, fail: {}}
