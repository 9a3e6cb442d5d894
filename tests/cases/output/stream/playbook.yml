- hosts: all
  gather_facts: false
  tasks:
    - shell: printf 'first\nsecond \033[2J\n'
    - shell: echo trouble >&2
    - shell: echo secret
      no_log: true
    - command: touch done
