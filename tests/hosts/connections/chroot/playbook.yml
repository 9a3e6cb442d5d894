- hosts: jail
  gather_facts: false
  tasks:
    - copy: {dest: /marked, content: "from inside\n"}
    - command: cat /etc/hostname
      register: name_inside
    - debug: {var: name_inside.stdout}
