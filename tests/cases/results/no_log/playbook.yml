- hosts: a
  gather_facts: false
  vars: {secret: "{{ 'hunter' ~ 2 }}"}
  tasks:
    - {command: "echo {{ item }}", loop: ["{{ secret }}"], no_log: true, register: out}
    - {debug: {msg: "{{ secret }}"}, no_log: true}
    - assert: {that: "out.results[0].stdout == secret", quiet: true}
