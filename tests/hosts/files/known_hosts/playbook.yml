- hosts: h1
  become: true
  gather_facts: false
  tasks:
    - known_hosts: {path: /srv/t/added, name: three, key: three ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHtX+c57Z2gRpQV+LwlYwyaiglPAgbKe9TLfuZgnD14p}
    - known_hosts: {path: /srv/t/replaced, name: one, key: one ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHtX+c57Z2gRpQV+LwlYwyaiglPAgbKe9TLfuZgnD14p}
    - known_hosts: {path: /srv/t/removed, name: one, key: one ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFTxd/k94mBRRmZ+GyIaUMXHB6DWnrjVQQhKjEcTGW7t, state: absent}
