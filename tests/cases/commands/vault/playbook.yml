- hosts: localhost
  gather_facts: false
  vars_files: [secret.yml, inline.yml]
  tasks:
    - debug:
        msg: ["{{ colour }}", "{{ word }}", "{{ word | length }}"]
