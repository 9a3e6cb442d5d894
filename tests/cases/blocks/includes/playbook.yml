- hosts: all
  gather_facts: false
  tasks:
    - include_tasks: "{{ group_names[0] }}.yml"
      loop: [1, 1, 2]
      when: inventory_hostname != 'b' or item == 2
    - block:
        - include_tasks: missing.yml
      rescue:
        - debug: {msg: rescued}
