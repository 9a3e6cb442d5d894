- hosts: all
  gather_facts: false
  strategy: host_pinned
  tasks:
    - shell: echo {{ inventory_hostname }} begins >>pinned
    - shell: echo {{ inventory_hostname }} ends >>pinned
