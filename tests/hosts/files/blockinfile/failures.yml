- hosts: h1
  become: true
  gather_facts: false
  ignore_errors: true
  tasks:
    - blockinfile: {path: /srv/t/missing, block: x}
    - blockinfile: {path: /srv/t, block: x}
    - blockinfile: {path: /srv/t/end, block: z, validate: "false %s"}
