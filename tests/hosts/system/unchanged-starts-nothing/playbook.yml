- hosts: h1
  become: true
  tasks:
    - group: name=staff1
    - user: name=ann groups=staff1 shell=/bin/sh password=* password_expire_max=90
    - cron: name=tidy user=ann job=tidy
    - service: name=cron state=started enabled=true
    - systemd: name=ssh.service state=started masked=false
    - debug:
        msg: "{{ [ansible_facts.default_ipv4.address, ansible_facts.fqdn, ansible_facts.systemd.version] }}"
