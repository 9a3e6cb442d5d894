- hosts: web
  gather_facts: false
  tasks:
    - {name: Change, debug: {msg: x}, changed_when: true, notify: reload}
    - {name: Break, fail: {}, when: inventory_hostname == 'b'}
  post_tasks:
    - {name: Later, debug: {msg: x}}
  handlers:
    - {name: reload, debug: {msg: reloaded}}
