- hosts: a
  gather_subset: min
  tasks:
    - debug: {msg: "{{ runs | default(0) }} {{ ansible_facts.system }}"}
    - set_fact: {runs: "{{ runs | default(0) + 1 }}", cacheable: true}
