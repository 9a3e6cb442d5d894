- hosts: all
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - block:
        - {fail: {}, when: inventory_hostname == 'b'}
        - debug: {msg: never}
      rescue:
        - debug: {msg: everyone is rescued}
    - block:
        - {fail: {}, when: inventory_hostname == 'c'}
      always:
        - debug: {msg: everyone cleans up}
    - debug: {msg: never}
- hosts: localhost
  tasks:
    - debug: {msg: never}
