- hosts: all
  gather_facts: false
  vars: {more: [x, y]}
  roles:
    - {role: web, tags: web}
  tasks:
    - {name: Plain, debug: {msg: plain}}
    - {name: Always, debug: {msg: always}, tags: always}
    - {name: Rare, debug: {msg: rare}, tags: "never, rare"}
    - {name: Templated, debug: {msg: templated}, tags: "{{ more }}"}
    - include_tasks: roles/web/tasks/main.yml
      tags: dynamic
    - include_tasks: {file: roles/web/tasks/main.yml, apply: {tags: dynamic}}
      tags: dynamic
    - block: [{debug: {msg: body}}]
      always: [{name: Not listed, debug: {msg: finally}}]
      tags: [web, block]
