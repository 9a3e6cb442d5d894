- hosts: localhost
  gather_facts: false
  roles: [usher]
  tasks:
    - say: {msg: hello}
