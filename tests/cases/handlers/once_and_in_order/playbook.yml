- hosts: web
  gather_facts: false
  tasks:
    - {name: Last first, debug: {msg: one}, changed_when: true, notify: [third, first]}
    - {name: Again, debug: {msg: "{{ item }}"}, changed_when: true, loop: [1, 2], notify: [second, third]}
  handlers:
    - {name: first, debug: {msg: first}}
    - {name: second, debug: {msg: second}}
    - {name: third, debug: {msg: third}}
