- hosts: h1
  become: true
  gather_facts: false
  tasks:
    - template: {src: hosts.j2, dest: /srv/t/changed, backup: true, mode: "0640", validate: grep -q h1 %s}
    - template: {src: hosts.j2, dest: /srv/t/folder, trim_blocks: false}
    - template: {src: hosts.j2, dest: /srv/t/windows, newline_sequence: '\r\n', lstrip_blocks: true}
    - template: {src: brackets.j2, dest: /srv/t/brackets, variable_start_string: "[[", variable_end_string: "]]", mode: preserve}
    - template: {src: hosts.j2, dest: /srv/t/latin, output_encoding: latin-1}
      diff: false
