- hosts: all
  become: true
  gather_facts: false
  tasks:
    - name: Show a diff
      apt: {name: fruit=1.0.0, allow_downgrade: true, policy_rc_d: 101}
      diff: true
      register: downgrade
    - shell: cat /policy; ls /usr/sbin | grep -c policy-rc
      register: policy
      failed_when: false
    - debug: {msg: ["{{ downgrade.diff.prepared }}", "{{ policy.stdout_lines }}"]}

    - name: Hold it
      dpkg_selections: {name: fruit, selection: hold}
    - name: Refuse
      apt: "{{ item }}"
      loop:
        - {name: fruit, state: latest}
        - {name: rival, fail_on_autoremove: true}
        - {name: salad, default_release: nosuch}
        - {name: fruit, state: build-dep}
        - {deb: /srv/loose/nosuch.deb}
      ignore_errors: true
    - name: An upgrade leaves it alone
      apt: {upgrade: dist}
    - name: Unless told otherwise
      apt: {name: fruit=1.0.1, allow_change_held_packages: true}
    - name: Upgrade everything
      apt: "{{ item }}"
      loop: [{upgrade: true}, {upgrade: safe}, {name: "*", state: latest}]

    - name: Break a package's script
      file: {path: /broken, state: touch}
    - apt: {name: salad}
      ignore_errors: true
    - file: {path: /broken, state: absent}
    - name: Finish a half-configured package
      apt: {name: salad}

    - name: Bring in a dependency
      apt: {name: fruit-extra, install_recommends: true}
    - name: Asking for it by name keeps it
      apt: {name: garnish}
    - apt: {name: fruit-extra, state: absent, autoremove: true}
    - name: Follow module_defaults through package
      package: {name: garnish, state: absent}
      module_defaults: {ansible.builtin.apt: {purge: true}}
    - command: ls /etc/garnish.conf
      ignore_errors: true

    - name: Hold the lock until told to let go
      shell: |
        trap '' HUP
        python3 -c 'import fcntl, os, time
        lock = open("/var/lib/dpkg/lock-frontend", "w")
        fcntl.lockf(lock, fcntl.LOCK_EX)
        open("/locked", "w")
        while os.path.exists("/locked"): time.sleep(0.1)
        time.sleep(1)' >/dev/null 2>&1 &
    - wait_for: {path: /locked}
    - name: Give up on the lock
      apt: {name: garnish, lock_timeout: 1}
      ignore_errors: true
    - file: {path: /locked, state: absent}
    - name: Wait for the lock
      apt: {name: garnish}

    - package_facts:
    - debug: {msg: "{{ [ansible_facts.packages.fruit, ansible_facts.packages.loose | default('gone')] }}"}
    - name: An unchanged host needs no root
      apt: {name: fruit}
      become: false
      check_mode: true
