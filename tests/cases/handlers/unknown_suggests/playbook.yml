- hosts: a
  gather_facts: false
  tasks:
    - {name: Change, debug: {msg: x}, changed_when: change | bool, notify: Restart ngnix}
  handlers:
    - {name: Restart nginx, debug: {msg: restarted}}
