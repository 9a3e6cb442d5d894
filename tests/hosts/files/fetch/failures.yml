- hosts: h1
  become: true
  gather_facts: false
  ignore_errors: true
  tasks:
    - fetch: {src: /srv/t/missing, dest: out}
    - fetch: {src: /srv/t, dest: out}
    - fetch: {src: /srv/t/private, dest: denied}
      become: false
    - fetch: {src: /srv/t/file, dest: flat, flat: true}
    - fetch: {src: /srv/t/file}
