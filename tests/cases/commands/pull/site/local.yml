- hosts: localhost
  gather_facts: false
  tasks:
    - shell: echo {{ inventory_hostname }} {{ word | default('first') }} >>{{ log }}
