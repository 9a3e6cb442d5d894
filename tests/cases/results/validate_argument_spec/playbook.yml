- hosts: localhost
  gather_facts: false
  vars:
    spec: {port: {type: int, required: true}, mode: {choices: [fast, safe]}}
    port: "80"
  tasks:
    - validate_argument_spec: {argument_spec: "{{ spec }}"}
    - validate_argument_spec: {argument_spec: "{{ spec }}", provided_arguments: {mode: odd}}
      register: out
      ignore_errors: true
    - debug: {var: out.argument_errors}
