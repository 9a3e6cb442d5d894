- hosts: h1
  become: true
  gather_facts: false
  tasks:
    - copy: {dest: /srv/t/new, content: "text\n", mode: "0600", owner: deploy}
    - copy: {dest: /srv/t/changed, content: "new\n"}
    - copy: {dest: /srv/t/same, content: "old\n", mode: "0400"}
    - copy: {dest: /srv/t/kept, content: "new\n", force: false}
    - copy: {dest: /srv/t/backed, content: "new\n", backup: true}
    - copy: {dest: /srv/t/validated, content: "new\n", validate: grep -q new %s}
    - copy: {dest: /srv/t/json, content: {a: [1, é]}}
    - copy: {dest: /srv/t/empty, content: ""}
    - copy: {dest: /srv/t/followed, content: "through\n", follow: true}
    - copy: {dest: /srv/t/replaced, content: "instead\n"}
    - copy: {src: binary, dest: /srv/t/folder, mode: preserve}
    - copy: {src: vaulted, dest: /srv/t/made/here/, directory_mode: "0700"}
    - copy: {src: large, dest: /srv/large}
    - copy: {src: tree, dest: /srv/t/named, owner: deploy, directory_mode: "0750"}
    - copy: {src: tree/, dest: /srv/t/content, local_follow: false, mode: "0600"}
    - copy: {src: /srv/t/remote/one, dest: /srv/t/local, remote_src: true, mode: preserve}
    - copy: {src: /srv/t/remote, dest: /srv/t/mirror, remote_src: true, owner: locked}
