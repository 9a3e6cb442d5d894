- hosts: localhost
  tasks:
    - tempfile:
