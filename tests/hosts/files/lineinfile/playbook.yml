- hosts: h1
  become: true
  gather_facts: false
  tasks:
    - lineinfile: {path: /srv/t/last, regexp: ^key, line: key 3, backup: true}
    - lineinfile: {path: /srv/t/first, regexp: ^key, line: key 3, firstmatch: true}
    - lineinfile: {path: /srv/t/after, line: new, insertafter: '^\[', firstmatch: true}
    - lineinfile: {path: /srv/t/before, line: new, insertbefore: '^\['}
    - lineinfile: {path: /srv/t/start, line: new, insertbefore: BOF, validate: grep -q new %s}
    - lineinfile: {path: /srv/t/backrefs, regexp: '^key (\d)$', line: 'key=\1', backrefs: true, firstmatch: true}
    - lineinfile: {path: /srv/t/search, search_string: "[b", line: "[b2]"}
    - lineinfile: {path: /srv/t/absent, regexp: ^key, state: absent}
    - lineinfile: {path: /srv/t/missing, line: x, state: absent}
    - lineinfile: {path: /srv/t/mode, line: key 1, mode: "0600"}
    - lineinfile: {path: /srv/t/link, line: new, owner: deploy}
    - lineinfile: {path: /srv/t/unended, line: two}
    - lineinfile: {path: /srv/t/crlf, line: two}
    - lineinfile: {path: /srv/t/new/file, line: é, create: true, mode: "0600", encoding: latin-1}
