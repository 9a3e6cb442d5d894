- hosts: all
  gather_facts: false
  vars:
    ansible_connection: "{{ 'ssh' if inventory_hostname == 'b' else 'local' }}"
    ansible_host: 127.0.0.1
    ansible_port: 1
  tasks:
    - {ping: {}, ignore_unreachable: true, register: out}
    - debug: {msg: "{{ out.unreachable | default(false) }}"}
    - block:
        - ping: {}
      rescue:
        - debug: {msg: never}
      always:
        - debug: {msg: "{{ ansible_play_hosts }}"}
