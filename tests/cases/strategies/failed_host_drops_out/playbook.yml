- hosts: all
  gather_facts: false
  tasks:
    - {fail: {}, when: inventory_hostname == 'b'}
    - debug: {msg: "{{ ansible_play_hosts }} of {{ ansible_play_hosts_all }}"}
- hosts: all
  gather_facts: false
  tasks:
    - debug: {msg: "{{ ansible_play_batch }}"}
    - meta: clear_host_errors
- hosts: all
  gather_facts: false
  tasks:
    - debug: {msg: back}
    - fail: {}
- hosts: localhost
  tasks:
    - debug: {msg: never}
