- hosts: h1
  become: true
  gather_facts: false
  ignore_errors: true
  tasks:
    - ansible.posix.synchronize: {src: missing, dest: /srv/t}
    - ansible.posix.synchronize: {src: site}
