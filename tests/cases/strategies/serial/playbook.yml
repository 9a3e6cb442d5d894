- hosts: all
  gather_facts: false
  serial: [1, 100%]
  max_fail_percentage: "{{ limit | default(50) }}"
  tasks:
    - {debug: {msg: "{{ ansible_play_batch }}"}, run_once: true}
    - {fail: {}, when: inventory_hostname == broken | default('')}
    - debug: {msg: on we go}
- hosts: all
  gather_facts: false
  order: reverse_sorted
  tasks:
    - {debug: {msg: "{{ ansible_play_batch }}"}, run_once: true}
