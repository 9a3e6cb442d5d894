- hosts: h1
  become: true
  gather_facts: false
  tasks:
    - assemble: {src: /srv/t/parts, dest: /srv/t/all, mode: "0600"}
      diff: false
    - assemble: {src: /srv/t/parts, dest: /srv/t/some, regexp: '\d$', ignore_hidden: true, delimiter: '--\n--'}
      diff: false
    - assemble: {src: parts, dest: /srv/t/sent, remote_src: false}
      when: not ansible_check_mode
