- hosts: h1
  become: true
  gather_facts: false
  tasks:
    - blockinfile: {path: /srv/t/end, block: "x\ny\n", backup: true}
    - blockinfile: {path: /srv/t/after, block: x, insertafter: ^one, marker: "<!-- {mark} -->", marker_begin: from, marker_end: to}
    - blockinfile: {path: /srv/t/spaced, block: x, insertbefore: ^two, prepend_newline: true, append_newline: true}
    - blockinfile: {path: /srv/t/multiline, block: x, insertafter: '(?m)one\ntwo'}
    - blockinfile: {path: /srv/t/updated, block: new, mode: "0600"}
    - blockinfile: {path: /srv/t/removed, state: absent}
    - blockinfile: {path: /srv/t/new/file, block: x, create: true}
