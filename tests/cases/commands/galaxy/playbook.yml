- hosts: localhost
  gather_facts: false
  roles: [packed, acme.tools.greet]
