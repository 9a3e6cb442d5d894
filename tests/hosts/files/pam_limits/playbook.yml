- hosts: h1
  become: true
  gather_facts: false
  tasks:
    - community.general.pam_limits: {dest: /srv/t/changed, domain: "*", limit_type: soft, limit_item: nofile, value: "512"}
    - community.general.pam_limits:
        {dest: /srv/t/max, domain: "*", limit_type: soft, limit_item: nofile, value: unlimited, use_max: true, comment: new}
    - community.general.pam_limits: {dest: /srv/t/min, domain: "*", limit_type: soft, limit_item: nofile, value: "4096", use_min: true}
    - community.general.pam_limits: {dest: /srv/t/added, domain: "@db", limit_type: "-", limit_item: nice, value: "-5"}
    - community.general.pam_limits: {dest: /srv/t/new, domain: db, limit_type: hard, limit_item: core, value: "0"}
      when: not ansible_check_mode
