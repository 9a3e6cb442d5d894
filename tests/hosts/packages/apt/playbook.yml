- hosts: all
  become: true
  gather_facts: false
  ignore_errors: true
  tasks:
    - name: Make the lists old
      command: touch -d 2020-01-01 /var/lib/apt/lists
    - name: Refresh the lists
      apt: "{{ item }}"
      loop:
        - {}
        - {update_cache: true}
        - {cache_valid_time: 1000}
        - {cache_valid_time: 1000, name: bash}
    - name: Refuse what can't be had
      apt: "{{ item }}"
      loop:
        - {name: nosuch}
        - {name: ""}
        - {name: "nosuch*"}
        - {name: "nosuch*", state: absent}
        - {name: nosuch, only_upgrade: true}
        - {name: fruit=9}
        - {name: fruit=1=2}
        - {name: foreign}
        - {name: ["*", fruit], state: latest}
        - {deb: /srv/loose/loose_1.0.deb, state: absent}
    - name: Check mode
      apt: "{{ item }}"
      check_mode: true
      loop: [{update_cache: true}, {name: salad}, {name: salad}, {name: cron, state: absent}, {name: cron}, {clean: true}]
    - name: Versions
      apt: "{{ item }}"
      loop:
        - {name: fruit, only_upgrade: true, state: latest}
        - {name: "fruit=1.0*"}
        - {name: "fruit=1.0*"}
        - {name: "fruit>=1.0"}
        - {name: fruit=1.0.0, allow_downgrade: true}
        - {name: fruit=1.0.1, state: latest}
        - {name: "fruit>=1.5"}
        - {name: fruit, state: latest}
        - {name: fruit=1.0.0, state: absent}
    - name: Patterns, virtual packages and architectures
      apt: "{{ item }}"
      loop:
        - {name: "fruit*"}
        - {name: "fruit*"}
        - {name: sauce}
        - {name: sauce}
        - {name: sauce, state: latest}
        - {name: sauce, state: absent}
        - {name: "foreign:i386"}
        - {name: "foreign:i386"}
        - {name: "foreign:i386", state: absent}
        - {name: []}
        - {state: fixed}
    - name: Remove, purge and tidy
      apt: "{{ item }}"
      loop:
        - {name: nosuch, state: absent}
        - {name: "fruit-*", state: absent}
        - {name: fruit-extra, state: absent}
        - {name: fruit-extra, state: absent, purge: true}
        - {name: fruit-extra, state: absent, purge: true}
        - {autoremove: true}
        - {autoremove: true}
        - {autoclean: true}
        - {clean: true}
    - name: Package files
      apt: "{{ item }}"
      loop:
        - {deb: /srv/loose/loose_1.1.deb}
        - {deb: /srv/loose/loose_1.1.deb}
        - {deb: /srv/loose/loose_1.0.deb}
        - {deb: "file:///srv/loose/loose_1.0.deb", allow_downgrade: true}
        - {name: loose, state: absent, autoremove: true}
        - {name: garnish, state: absent}
    - name: Through package
      package: "{{ item }}"
      loop:
        - {name: salad}
        - {name: salad, state: present, use: apt}
        - {name: salad, state: absent, purge: true}
        - {name: salad, use: nosuch}
    - name: Selections
      dpkg_selections: {name: "{{ item[0] }}", selection: "{{ item[1] }}"}
      loop: [[fruit, hold], [fruit, hold], [fruit, install], [nosuch, hold]]
