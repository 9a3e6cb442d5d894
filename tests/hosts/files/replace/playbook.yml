- hosts: h1
  become: true
  gather_facts: false
  tasks:
    - replace: {path: /srv/t/all, regexp: '^(?P<name>\w)=1$', replace: '\g<name>=2', backup: true, mode: "0600"}
    - replace: {path: /srv/t/between, regexp: "1", replace: "2", after: '\[x\]', before: '\[y\]'}
    - replace: {path: /srv/t/after, regexp: '^.=1\n', after: '\[x\]'}
    - replace: {path: /srv/t/unmatched, regexp: "1", after: nowhere}
