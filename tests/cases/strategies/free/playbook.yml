# Under linear this would time out: a waits in the first task for what b does in the second.
- hosts: web
  gather_facts: false
  strategy: free
  tasks:
    - {wait_for: {path: "{{ playbook_dir }}/order", timeout: 20}, when: inventory_hostname == 'a'}
    - shell: echo {{ inventory_hostname }} >>order
