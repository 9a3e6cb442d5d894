- hosts: all
  become: true
  gather_facts: false
  ignore_errors: true
  module_defaults:
    subversion: {repo: "file:///srv/svn", dest: /opt/shop}
  tasks:
    - subversion:
      check_mode: true
    - subversion: "{{ item }}"
      loop: [{checkout: false}, {revision: 1}, {revision: 1}, {update: false}]
    - subversion:
      check_mode: true
    - subversion:
    - shell: echo edited >/opt/shop/file
    - subversion: "{{ item }}"
      loop:
        - {}
        - {force: true}
        - {dest: /opt/export, export: true}
        - {dest: /opt/taken}
        - {dest: /opt/taken, in_place: true}
