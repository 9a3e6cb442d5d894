- hosts: all
  gather_facts: false
  tasks:
    - shell: printf 'still at it\033[2J\n'; until [ -e seen ]; do sleep 0.1; done
      when: inventory_hostname == 'slow'
    - block:
        - fail: {msg: rescued}
      rescue:
        - debug:
    - name: Last
      fail: {msg: out of luck}
