- hosts: web
  gather_facts: false
  tasks:
    - {name: Change, debug: {msg: x}, changed_when: true, notify: reload}
    - {name: Flush for one, meta: flush_handlers, when: inventory_hostname == 'a'}
    - {name: Between, debug: {msg: x}}
    - meta: flush_handlers
    - {name: Change again, debug: {msg: x}, changed_when: true, notify: [reload, breaks]}
    - block:
        - meta: flush_handlers
      rescue:
        - {name: Rescued, debug: {msg: "{{ ansible_failed_task.name }}"}}
  handlers:
    - {name: breaks, fail: {msg: broke}, when: inventory_hostname == 'b'}
    - {name: reload, debug: {msg: reloaded}}
