- hosts: h1
  become: true
  gather_facts: false
  ignore_errors: true
  tasks:
    - file: {path: /srv/t/missing, mode: "0600"}
    - file: {path: /srv/t/plain, state: directory}
    - file: {path: /srv/t/plain, mode: u=q}
    - file: {path: /srv/t/plain, owner: no-such-user}
    - file: {path: /srv/t/plain, state: link, src: target}
    - file: {path: /srv/t/full, state: link, src: target, force: true}
    - file: {path: /srv/t/dangling, state: link, src: nowhere}
    - file: {path: /srv/t/other, state: hard, src: /srv/t/target}
    - file: {path: /srv/t/plain, recurse: true, state: file}
    - file: {path: /srv/t/plain, modification_time: yesterday}
