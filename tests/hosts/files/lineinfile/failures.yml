- hosts: h1
  become: true
  gather_facts: false
  ignore_errors: true
  tasks:
    - lineinfile: {path: /srv/t/missing, line: x}
    - lineinfile: {path: /srv/t, line: x}
    - lineinfile: {path: /srv/t/last}
    - lineinfile: {path: /srv/t/last, line: x, backrefs: true}
    - lineinfile: {path: /srv/t/last, line: x, regexp: "("}
    - lineinfile: {path: /srv/t/last, line: x, validate: "false %s"}
