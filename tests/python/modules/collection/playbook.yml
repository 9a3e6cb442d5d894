- hosts: localhost
  gather_facts: false
  tasks:
    - acme.tools.total: numbers=1,2,3
    - debug: {var: ansible_facts.totals}
    - {acme.tools.total: {numbers: []}, check_mode: true}
