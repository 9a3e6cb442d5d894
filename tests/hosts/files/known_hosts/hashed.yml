- hosts: h1
  become: true
  gather_facts: false
  tasks:
    - known_hosts: {path: /srv/t/forgotten, name: "[two]:2222", state: absent}
    - known_hosts: {path: /srv/hashed, name: three, key: three ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHtX+c57Z2gRpQV+LwlYwyaiglPAgbKe9TLfuZgnD14p, hash_host: true}
