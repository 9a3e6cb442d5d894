- hosts: a
  gather_facts: false
  pre_tasks:
    - {name: Before, debug: {msg: pre}, changed_when: true, notify: reload}
  roles: [service]
  tasks:
    - {name: Task, debug: {msg: task}, changed_when: true, notify: reload}
  post_tasks:
    - {name: After, debug: {msg: post}, changed_when: true, notify: [reload, "service : restart"]}
  handlers:
    - {name: reload, debug: {msg: reloaded}}
