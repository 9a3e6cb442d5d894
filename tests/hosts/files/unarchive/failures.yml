- hosts: h1
  become: true
  gather_facts: false
  ignore_errors: true
  tasks:
    - unarchive: {src: app.tar.gz, dest: /srv/t/missing}
    - unarchive: {src: missing.tar, dest: /srv/t}
    - unarchive: {src: /srv/missing.tar, dest: /srv/t, remote_src: true}
    - unarchive: {src: /etc/passwd, dest: /srv/t, remote_src: true}
    - unarchive: {src: app.tar.gz, dest: /srv/t/gz, include: [nothing]}
    - unarchive: {src: app.tar.gz, dest: /srv/t/gz, include: [a], exclude: [b]}
    - unarchive: {src: app.tar.gz, dest: /srv/t/gz, owner: no-such-user}
    - unarchive: {src: app.zip, dest: /srv/t/newer, keep_newer: true, include: [app/readme]}
