- hosts: all
  gather_facts: false
  roles: [leaves]
  tasks:
    - meta: noop
    - {set_fact: {kept: 1, cacheable: true}}
    - meta: clear_facts
    - debug: {msg: "{{ kept }} {{ ansible_facts.kept | default('gone') }}"}
    - meta: reset_connection
    - {meta: end_host, when: inventory_hostname == 'a'}
    - debug: {msg: "{{ ansible_play_hosts }}"}
    - meta: refresh_inventory
    - meta: end_play
    - debug: {msg: never}
- hosts: all
  gather_facts: false
  serial: 2
  tasks:
    - debug: {msg: each batch}
    - meta: end_batch
    - debug: {msg: never}
