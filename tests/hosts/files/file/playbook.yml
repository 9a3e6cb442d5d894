- hosts: h1
  become: true
  gather_facts: false
  tasks:
    - file: {path: /srv/t/new/deep, state: directory, owner: deploy, mode: "u=rwx,g=rx,o="}
    - file: {path: /srv/t/plain, owner: deploy, group: "1001", mode: "4750"}
    - file: {path: /srv/t/link, state: file, mode: "0600"}
    - file: {path: /srv/t/gone, state: absent}
    - file: {path: /srv/t/tree, owner: locked, mode: "go-rwx,g+X", recurse: true, follow: false}
    - file: {path: /srv/t/soft, src: target, state: link}
    - file: {path: /srv/t/moved, src: other, state: link, owner: deploy, follow: false}
    - file: {path: /srv/t/in-the-way, src: nowhere, state: link, force: true, follow: false}
    - file: {path: /srv/t/empty, src: /srv/t/tree, state: link, force: true}
    - file: {path: /srv/t/hard, src: /srv/t/target, state: hard}
    - file: {path: /srv/t/touched, state: touch, access_time: preserve, modification_time: preserve, mode: "0640"}
    - file: {path: /srv/t/dated, modification_time: "2024-02-29 12:30", modification_time_format: "%Y-%m-%d %H:%M"}
