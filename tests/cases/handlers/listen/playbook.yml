- hosts: a
  gather_facts: false
  tasks:
    - {name: Change, debug: {msg: changed}, changed_when: true, notify: web changed}
  handlers:
    - {name: flush cache, debug: {msg: flushed}, listen: [db changed, web changed]}
    - {name: deaf, debug: {msg: never}, listen: db changed}
    - {debug: {msg: nameless}, listen: web changed}
    - {name: web changed, debug: {msg: named like the topic}}
