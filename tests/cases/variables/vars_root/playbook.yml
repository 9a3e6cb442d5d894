- hosts: localhost
  gather_facts: false
  tasks:
    - import_tasks: sub/tasks.yml
    - debug: {var: where}
