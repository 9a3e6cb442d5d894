- hosts: h1
  become: true
  gather_facts: false
  tasks:
    - ansible.posix.acl: {path: /srv/t/file, etype: user, entity: deploy, permissions: rw, state: present}
    - ansible.posix.acl: {path: /srv/t/folder, entry: "default:group:locked:rx", state: present}
    - ansible.posix.acl: {path: /srv/t/tree, etype: group, entity: deploy, permissions: rX, recursive: true, state: present}
    - ansible.posix.acl: {path: /srv/t/listed, etype: user, entity: deploy, state: absent}
    - ansible.posix.acl: {path: /srv/t/file}
    - name: Replacing a file keeps its list
      copy: {dest: /srv/t/file, content: "new\n"}
