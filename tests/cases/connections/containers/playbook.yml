- hosts: all
  gather_facts: false
  tasks:
    - command: printenv ENTERED
      register: entered
    - debug: {var: entered.stdout}
