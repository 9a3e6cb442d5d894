- name: Serve
  hosts: localhost
  gather_facts: false
  validate_argspec: true
  tasks:
    - import_role: {name: web}
    - include_role: {name: web, rolespec_validate: false, tasks_from: stop}
    - block:
        - include_role: {name: web, tasks_from: stop}
      rescue:
        - debug: {var: ansible_failed_result.argument_errors}
