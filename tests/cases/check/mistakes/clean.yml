- hosts: all
  tasks:
    - template: {src: roles/web/templates/fine.j2, dest: /etc/fine, variable_start_string: "[[", variable_end_string: "]]"}
      notify: Reload nginx
    - copy: {src: /made/by/an/earlier/task, dest: /tmp}
    - copy: {src: on-the-host, dest: /tmp, remote_src: true}
    - debug: {msg: !unsafe "{{ not a template"}
  handlers:
    - name: Reload {{ service }}
      debug:
