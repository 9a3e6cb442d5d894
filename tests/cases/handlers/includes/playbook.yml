- hosts: web
  gather_facts: false
  tasks:
    - {name: Change, debug: {msg: x}, changed_when: true, notify: [several, same]}
  handlers:
    - {name: several, include_tasks: steps.yml}
    - {name: same, debug: {msg: first of its name}}
    - {name: same, debug: {msg: second of its name}}
