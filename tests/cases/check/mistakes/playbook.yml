- hosts: all
  roles: [web, wbe]
  tasks:
    - debgu:
    - debug:
      whne: true
    - file: {path: /tmp/a, stat: absent}
    - file: {path: /tmp/a, state: absnet}
    - debug: {msg: "{{ a | lowr }}"}
      when: a is defnied
      tags: never
    - block:
        - include_tasks: absent.yml
      rescue:
        - debug: {msg: "{{ a"}
    - include_role: {name: "{{ chosen }}"}
    - own_module: {text: "{{ a | shout }}"}
- hosts: all
  gather_fact: false
- hosts: all
  roles: [web]
