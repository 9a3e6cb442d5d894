- hosts: all
  gather_facts: false
  tasks:
    - command: id -un
      register: login
    - command: id -un
      become: true
      register: became
    - debug: {msg: "{{ login.stdout }} became {{ became.stdout }}"}
