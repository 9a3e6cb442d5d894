- hosts: h1
  become: true
  gather_facts: false
  ignore_errors: true
  tasks:
    - stat: {path: /root/file}
      become: false
    - find: {paths: /srv/t, age: old}
    - find: {paths: /srv/t, limit: 0}
    - slurp: {src: /srv/t}
    - slurp: {src: /srv/t/missing}
    - tempfile: {path: /srv/t/missing}
    - tempfile: {prefix: ../up}
