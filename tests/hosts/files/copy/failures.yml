- hosts: h1
  become: true
  gather_facts: false
  ignore_errors: true
  tasks:
    - copy: {dest: /srv/t/changed, content: "bad\n", validate: grep -q good %s}
    - copy: {dest: /srv/t/changed, content: "bad\n", validate: "true"}
    - copy: {dest: /srv/t/changed, src: binary, checksum: 0123abc}
    - copy: {dest: /srv/t/no/folder, content: text}
    - copy: {dest: /srv/t/folder, content: text}
    - copy: {dest: /srv/t/x, src: missing}
    - copy: {dest: /srv/t/x, src: /dev/null, remote_src: true}
    - copy: {dest: /srv/t/x, src: binary, content: text}
    - copy: {dest: /etc/forbidden, content: text}
      become: false
