- hosts: localhost
  gather_facts: false
  tasks:
    - copy: {dest: changed.txt, content: x}
    - {name: Call it, needs: {}}
