- hosts: localhost
  gather_facts: false
  ignore_errors: true
  tasks:
    - community.general.npm: {name: kept, path: project}
    - community.general.npm: {name: unborn, path: project}
      check_mode: true
    - community.general.npm: "{{ item | combine({'path': 'project'}) }}"
      loop:
        - {name: fruit, version: 1.0.0}
        - {name: fruit, version: 1.0.0}
        - {name: fruit}
        - {name: fruit, state: latest}
        - {name: fruit, state: latest}
        - {name: fruit, state: absent}
        - {name: fruit, state: absent}
        - {name: nosuch}
    - community.general.npm: {name: fruit}
