- hosts: localhost
  gather_facts: false
  tasks:
    - name: Every item's assignment counts, whether or not its result is kept
      set_fact: {kept: "{{ kept | default([]) + [item] }}", "{{ 'odd' if item % 2 else 'even' }}": "{{ item }}"}
      loop: "{{ range(1100) | list }}"
    - name: A registered loop has each item's facts
      set_fact: {total: "{{ total | default(0) + item }}"}
      loop: "{{ kept }}"
      register: sums
    - copy: {dest: outcome, content: "{{ kept | length }} {{ odd }} {{ even }} {{ total }} {{ sums.results[1050].ansible_facts.total }}\n"}
