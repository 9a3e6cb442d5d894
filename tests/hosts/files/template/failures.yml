- hosts: h1
  become: true
  gather_facts: false
  ignore_errors: true
  tasks:
    - template: {src: undefined.j2, dest: /srv/t/changed}
    - template: {src: missing.j2, dest: /srv/t/changed}
    - template: {src: hosts.j2, dest: /srv/t/x, state: present}
    - template: {src: hosts.j2, dest: /srv/t/x, newline_sequence: x}
    - template: {src: hosts.j2}
