- hosts: h1
  become: true
  gather_facts: false
  ignore_errors: true
  tasks:
    - ansible.posix.acl: {path: /srv/t/missing}
    - ansible.posix.acl: {path: /srv/t/file, state: present}
    - ansible.posix.acl: {path: /srv/t/file, etype: user, entity: no-such-user, permissions: r, state: present}
