- hosts: web
  gather_facts: false
  tasks:
    - {command: "echo {{ inventory_hostname }}", delegate_to: c, register: out}
    - {set_fact: {from: "{{ inventory_hostname }}"}, delegate_to: c, delegate_facts: true, run_once: true}
    - {command: "echo {{ inventory_hostname }}", run_once: true, register: once}
    - local_action: command echo here
    - debug: {msg: "{{ out.stdout }} {{ hostvars.c['from'] }} {{ once.stdout }} {{ hostvars[inventory_hostname]['from'] | default('unset') }}"}
    - {ping: {}, delegate_to: "{{ item }}", loop: [a, c]}
