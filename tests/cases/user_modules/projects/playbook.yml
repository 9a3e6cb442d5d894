- hosts: localhost
  gather_facts: false
  tasks:
    - {first: {}, register: one}
    - {acme.tools.second: {}, register: two}
    - {2nd-hand: {}, register: three}
    - debug: {msg: "{{ [one.msg, two.msg, three.msg | tag] }}"}
