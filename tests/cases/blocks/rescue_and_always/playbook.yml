- hosts: all
  gather_facts: false
  tasks:
    - block:
        - block:
            - {name: Breaks, fail: {msg: inner}, when: inventory_hostname != 'a'}
          always:
            - debug: {msg: inner always}
        - debug: {msg: only a}
      rescue:
        - debug: {msg: "{{ ansible_failed_task.name }}: {{ ansible_failed_result.msg }} {{ ansible_play_hosts }}"}
        - {fail: {}, when: inventory_hostname == 'c'}
      always:
        - debug: {msg: outer always}
    - debug: {msg: "{{ ansible_play_hosts }}"}
