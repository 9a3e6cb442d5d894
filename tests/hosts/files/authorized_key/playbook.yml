- hosts: h1
  become: true
  gather_facts: false
  tasks:
    - ansible.posix.authorized_key: {user: new, key: "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFTxd/k94mBRRmZ+GyIaUMXHB6DWnrjVQQhKjEcTGW7t one\nssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGc8OHFfHCMD6f50E96iEuS4Qs0uxNJ/D986om8CbEFT"}
    - ansible.posix.authorized_key: {user: new, key: "file:///srv/list", comment: renamed}
    - ansible.posix.authorized_key:
        {user: new, path: /srv/t/options, manage_dir: false, key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFTxd/k94mBRRmZ+GyIaUMXHB6DWnrjVQQhKjEcTGW7t one, key_options: 'from="10.0.0.1,::1",no-pty'}
    - ansible.posix.authorized_key: {user: new, path: /srv/t/removed, manage_dir: false, key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGc8OHFfHCMD6f50E96iEuS4Qs0uxNJ/D986om8CbEFT, state: absent}
    - ansible.posix.authorized_key: {user: new, path: /srv/t/exclusive, manage_dir: false, key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFTxd/k94mBRRmZ+GyIaUMXHB6DWnrjVQQhKjEcTGW7t one, exclusive: true}
