- hosts: h1
  become: true
  gather_facts: false
  ignore_errors: true
  tasks:
    - community.general.pam_limits: {dest: /srv/t/max, domain: db, limit_type: hard, limit_item: nice, value: "99"}
    - community.general.pam_limits: {dest: /srv/t/no/file, domain: db, limit_type: hard, limit_item: core, value: "0"}
