- hosts: h1
  become: true
  gather_facts: false
  ignore_errors: true
  tasks:
    - assemble: {src: /srv/t/missing, dest: /srv/t/all}
    - assemble: {src: /srv/t/all, dest: /srv/t/x}
    - assemble: {src: /srv/t/parts, dest: /srv/t/some, validate: "false %s"}
