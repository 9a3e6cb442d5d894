- hosts: h1
  become: true
  gather_facts: false
  ignore_errors: true
  tasks:
    - ansible.posix.authorized_key: {user: new, key: not a key}
    - ansible.posix.authorized_key: {user: no-such-user, key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFTxd/k94mBRRmZ+GyIaUMXHB6DWnrjVQQhKjEcTGW7t}
