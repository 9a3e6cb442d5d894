- hosts: all
  become: true
  gather_facts: false
  ignore_errors: true
  module_defaults:
    pip: {virtualenv: /opt/venv, virtualenv_command: python3 -m venv}
  tasks:
    - pip: {name: fruit}
      check_mode: true
    - pip: "{{ item }}"
      loop:
        - {name: fruit, version: "1.0"}
        - {name: "fruit<3,>0.5"}
        - {name: fruit, state: latest}
        - {requirements: requirements.txt, chdir: /srv}
        - {requirements: /srv/requirements.txt}
        - {name: garnish, state: absent}
        - {name: garnish, state: absent}
        - {name: nosuch}
        - {name: [fruit, garnish], version: "1.0"}
    - pip: "{{ item }}"
      check_mode: true
      loop: [{name: "Fruit>=2"}, {name: "fruit<2"}, {name: garnish, state: absent}]
