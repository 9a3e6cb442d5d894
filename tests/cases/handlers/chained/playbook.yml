- hosts: a
  gather_facts: false
  tasks:
    - {name: Change, debug: {msg: x}, changed_when: true, notify: middle}
  post_tasks:
    - {name: Nothing, debug: {msg: x}}
  handlers:
    - {name: earlier, debug: {msg: waits for the next flush}}
    - {name: middle, debug: {msg: middle}, changed_when: true, notify: [later, earlier]}
    - {name: later, debug: {msg: in the same flush}}
