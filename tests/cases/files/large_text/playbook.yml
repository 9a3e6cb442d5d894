- hosts: localhost
  gather_facts: false
  tasks:
    - lineinfile: {path: lines, regexp: ^5$, line: five, insertafter: ^4$}
    - lineinfile: {path: lines, regexp: 7$, state: absent}
    - blockinfile: {path: lines, block: text, insertbefore: ^10$}
    - replace: {path: lines, regexp: 9$, replace: nine}
