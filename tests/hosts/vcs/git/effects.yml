- hosts: all
  become: true
  gather_facts: false
  module_defaults:
    git: {repo: /srv/git/shop, dest: /opt/shop}
  tasks:
    - name: Failures
      git: "{{ item }}"
      loop:
        - {version: nosuch}
        - {repo: /srv/git/nosuch, dest: /opt/nosuch}
        - {dest: /etc}
        - {umask: 22}
        - {archive: /opt/shop}
        - {repo: /srv/git/signed, dest: /opt/signed, verify_commit: true, version: main}
        - {repo: /srv/git/signed, dest: /opt/signed, verify_commit: true, version: signed, gpg_allowlist: [ABCD]}
      ignore_errors: true
    - shell: gpg -k --with-colons | awk -F':' '/^fpr/ { print $10; exit }'
      register: signer
    - git: {repo: /srv/git/signed, dest: /opt/signed, verify_commit: true, version: signed, gpg_allowlist: "{{ signer.stdout }}"}
    - command: commit shop six
    - name: Diffs
      git: "{{ item }}"
      loop: [{}, {dest: /opt/new}]
      diff: true
      check_mode: true
      register: foreseen
    - debug: {msg: "{{ foreseen.results | map(attribute='diff.prepared') }}"}
    - name: Over SSH
      shell: ssh-keygen -q -t ed25519 -N '' -f /root/key && cat /root/key.pub >>/root/.ssh/authorized_keys
    - git: {repo: "root@localhost:/srv/git/shop", dest: /opt/ssh, key_file: /root/key, accept_newhostkey: "{{ item }}"}
      loop: [false, true, false]
      ignore_errors: true
    - shell: |
        cd /opt
        for name in shop shallow single named separate ssh; do
          echo $name $(cat $name/file; stat -c %a $name/file; cd $name; git rev-list --count HEAD; git rev-parse --abbrev-ref HEAD)
        done
        git -C shop rev-parse --abbrev-ref @{upstream}
        cat parent/library/file separate/.git; ls shop; tar -tf shop.tar.gz
      register: state
    - debug: {var: state.stdout_lines}
