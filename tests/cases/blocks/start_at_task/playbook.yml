- hosts: a
  gather_facts: false
  tasks:
    - {name: First, debug: {}}
    - block:
        - {name: Second, debug: {}}
    - {name: Third, debug: {}}
- hosts: a
  gather_facts: false
  tasks:
    - {name: Fourth, debug: {}}
