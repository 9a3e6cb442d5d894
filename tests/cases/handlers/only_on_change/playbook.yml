- hosts: web
  gather_facts: false
  tasks:
    - {name: Unchanged, debug: {msg: same}, notify: never}
    - {name: Skipped, debug: {msg: skipped}, changed_when: true, when: false, notify: never}
    - {name: Failed and ignored, command: "false", ignore_errors: true, notify: never}
    - {name: Changed on one host, debug: {msg: maybe}, changed_when: inventory_hostname == 'b', notify: reload}
  handlers:
    - {name: never, debug: {msg: never}}
    - {name: reload, debug: {msg: reloaded}}
