- hosts: all
  gather_facts: false
  tasks:
    - user: {name: app}
      become: true
    - name: To the login user, sudo is not used
      shell: echo "${SUDO_USER-none}"
      become: true
      become_user: deploy
      register: same
    - name: Each item may have its own user
      shell: echo "$(id -un) $HOME"
      become: true
      become_user: "{{ item }}"
      loop: [root, app, root]
      register: each
    - name: A login shell reads a profile that has just changed
      shell: echo "${MARK-none}"; echo "export MARK=set" >>~/.profile
      become: true
      become_user: app
      become_flags: -i
      loop: [1, 2]
      register: login
    - name: su by way of sudo
      command: id -un
      become: true
      become_method: su
      become_exe: sudo su -
      become_user: app
      register: chained
    - raw: id -un
      become: true
      become_user: app
      register: bare
    - name: A new group counts for the login user after a reset
      user: {name: deploy, groups: adm, append: true}
      become: true
    - meta: reset_connection
    - command: id -Gn
      register: joined
    - name: No password
      ping:
      become: true
      vars: {ansible_user: locked}
      register: missing
      ignore_errors: true
    - debug:
        msg:
          - "{{ same.stdout }}"
          - "{{ each.results | map(attribute='stdout') }}"
          - "{{ login.results | map(attribute='stdout') }}"
          - "{{ chained.stdout }}"
          - "{{ bare.stdout }}"
          - "{{ joined.stdout }}"
          - "{{ missing.msg }}"
