- hosts: all
  gather_facts: false
  tasks:
    - {name: Never two at once, shell: mkdir busy && sleep 0.1 && rmdir busy, throttle: "{{ limit }}"}
