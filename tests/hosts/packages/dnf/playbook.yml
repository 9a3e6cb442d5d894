- hosts: all
  become: true
  gather_facts: false
  ignore_errors: true
  module_defaults:
    ansible.builtin.dnf: {use_backend: dnf4}
  tasks:
    - name: Check mode
      dnf: "{{ item }}"
      loop: [{name: salad}, {name: salad, state: absent}]
      check_mode: true
      register: checked
    - dnf: "{{ item }}"
      loop:
        - {update_cache: true}
        - {name: nosuch}
        - {name: orphan}
        - {name: [orphan, nosuch], skip_broken: true}
        - {name: fruit, state: latest, update_only: true}
        - {name: fruit-1.1, state: installed}
        - {name: fruit}
        - {name: fruit-1.0}
        - {name: fruit-1.0, allow_downgrade: true}
        - {name: "fruit >= 1.0"}
        - {name: "*", state: latest, exclude: fruit}
        - {name: fruit, state: latest}
        - {name: fruit, state: latest}
        - {name: fruit-1.0, state: absent}
        - {name: "fru*", state: removed}
        - {name: salad, install_weak_deps: false}
        - {name: "sauce,/opt/salad"}
        - {name: rival}
        - {name: salad, state: absent}
        - {autoremove: true}
        - {name: "@Light Lunch"}
        - {name: "@Light Lunch"}
        - {name: /srv/loose/noarch/loose-1.1-1.noarch.rpm}
        - {name: /srv/loose/noarch/loose-1.1-1.noarch.rpm, disable_gpg_check: true}
        - {name: "file:///srv/loose/noarch/loose-1.1-1.noarch.rpm", disable_gpg_check: true}
        - {name: /srv/loose/noarch/loose-1.0-1.noarch.rpm, disable_gpg_check: true}
        - {name: fruit, exclude: fruit}
        - {name: fruit, download_only: true, download_dir: /srv/downloads}
        - {name: dressing}
      register: changes
    - debug:
        msg: "{{ item.results | default([]) | select('match', '(Installed|Removed|Downloaded):') | sort }} {{ item.failures | default([]) }}"
      loop: "{{ checked.results + changes.results }}"
      loop_control: {label: "{{ item.item }}"}
    - dnf: {list: "{{ item }}"}
      loop: [repos, dressing]
      register: lists
    - debug: {msg: "{{ lists.results | map(attribute='results') }}"}
    - package: {name: fruit, use: dnf}
    - package_facts: {manager: rpm}
    - debug: {var: ansible_facts.packages}
