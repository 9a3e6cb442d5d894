- name: Show every kind of event
  hosts: localhost
  gather_facts: false
  roles: [web]
  tasks:
    - {name: Change, debug: {msg: hello}, changed_when: true, notify: Restart}
    - {debug: {msg: "{{ item }}"}, loop: [a, b]}
    - {debug: {}, when: false}
    - {fail: {msg: on purpose}, ignore_errors: true}
    - {debug: {msg: secret}, no_log: true}
    - {debug: {msg: far}, delegate_to: 127.0.0.1}
    - include_tasks: more.yml
    - set_stats: {data: {count: 1}}
  handlers:
    - {name: Restart, debug: {msg: restarted}}
