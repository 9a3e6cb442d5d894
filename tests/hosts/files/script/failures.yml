- hosts: h1
  become: true
  gather_facts: false
  ignore_errors: true
  tasks:
    - script: report.sh fail
    - script: missing.sh
    - script: {cmd: report.sh, chdir: relative}
