# A module, two filters and a test, all in Rust. This changes nothing on the hosts.
#
#   ferrible playbook -i inventory.ini playbook.yml
#   ferrible adhoc all -i inventory.ini -M library -m fs_usage -a "path=/tmp threshold=95"
#   ferrible doc fs_usage
- name: Check the disks
  hosts: all
  gather_facts: false
  vars:
    threshold: 101
    address: 103.42.77.19
  tasks:
    - name: Measure the root file system
      fs_usage:
        path: /
        threshold: "{{ threshold }}"

    - name: Show the fact
      debug:
        msg: "{{ ansible_facts.fs_usage.free | human_size }} of {{ ansible_facts.fs_usage.total | human_size }} is free"

    - name: Recover from a full disk
      block:
        - name: Demand an empty disk
          fs_usage:
            path: /
            threshold: 0
      rescue:
        - name: Read the failure's fields
          debug:
            msg: >-
              {{ ansible_failed_result.path }} is {{ ansible_failed_result.used_percent }}% full
              ({{ ansible_failed_result.used | human_size }}), over the threshold of {{ ansible_failed_result.threshold }}%

    - name: Use the filters and the test
      debug:
        msg: "{{ address | mask_ip }} sent {{ 153391689 | human_size }}"
      when: address is not private_ip
