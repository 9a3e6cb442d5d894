- hosts: h1
  become: true
  gather_facts: false
  ignore_errors: true
  tasks:
    - known_hosts: {path: /srv/t/added, name: four}
    - known_hosts: {path: /srv/t/added, name: four, key: three ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHtX+c57Z2gRpQV+LwlYwyaiglPAgbKe9TLfuZgnD14p}
    - known_hosts: {path: /srv/t/added, name: "a,b", key: "a,b ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHtX+c57Z2gRpQV+LwlYwyaiglPAgbKe9TLfuZgnD14p"}
