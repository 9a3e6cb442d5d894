- hosts: zone_north
  gather_facts: false
  tasks:
    - debug:
        msg: "{{ [ansible_port, token_length, from_the_cloud, motto, contested, group_names] }}"
