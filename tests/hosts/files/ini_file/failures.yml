- hosts: h1
  become: true
  gather_facts: false
  ignore_errors: true
  tasks:
    - community.general.ini_file: {path: /srv/t/missing, section: a, option: x, value: "1", create: false}
    - community.general.ini_file: {path: /srv/t/1, section: a, option: x}
