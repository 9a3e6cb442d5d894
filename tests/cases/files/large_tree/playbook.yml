- hosts: localhost
  gather_facts: false
  tasks:
    - copy: {src: tree/, dest: "{{ playbook_dir }}/copied"}
    - copy: {src: "{{ playbook_dir }}/copied/", dest: "{{ playbook_dir }}/mirrored", remote_src: true}
