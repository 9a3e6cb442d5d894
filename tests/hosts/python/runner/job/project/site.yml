- name: Serve
  hosts: lab
  gather_facts: false
  roles: [web]
  tasks:
    - {name: Write, copy: {content: "{{ inventory_hostname }}", dest: /tmp/served}, notify: Reload}
    - {name: Loop, command: "echo {{ item }}", loop: [a, b], when: item == 'a'}
    - {name: Skip, debug: {}, when: false}
    - {name: Ignore, command: "false", ignore_errors: true}
    - {name: Hide, command: echo hunter2, no_log: true}
    - {name: Retry, command: "true", register: tried, until: tried.attempts | default(0) > 1, retries: 3, delay: 0}
    - include_tasks: more.yml
    - set_stats: {data: {release: 7}, aggregate: false}
    - {name: Fail, fail: {msg: not here}, when: inventory_hostname == 'h2'}
  handlers:
    - {name: Reload, debug: {msg: reloaded}}
