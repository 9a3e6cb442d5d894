- hosts: localhost
  gather_facts: false
  vars_prompt:
    - {name: given, prompt: Never asked}
    - {name: release, prompt: Which release, default: "{{ 1 + 1 }}", private: false}
  tasks:
    - debug: {msg: "{{ given }} {{ release }}"}
