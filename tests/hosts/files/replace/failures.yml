- hosts: h1
  become: true
  gather_facts: false
  ignore_errors: true
  tasks:
    - replace: {path: /srv/t/missing, regexp: a}
    - replace: {path: /srv/t/all, regexp: a, replace: '\9'}
    - replace: {path: /srv/t/all, regexp: a, validate: "false %s"}
