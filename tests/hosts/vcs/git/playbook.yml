- hosts: all
  become: true
  gather_facts: false
  ignore_errors: true
  module_defaults:
    git: {repo: /srv/git/shop, dest: /opt/shop}
  tasks:
    - name: Foresee a clone
      git: "{{ item }}"
      check_mode: true
      loop: [{}, {version: v2}, {version: feature}]
    - name: Only ask
      git: {clone: false}
    - name: Clone and move about
      git: {version: "{{ item }}"}
      loop: [HEAD, HEAD, feature, HEAD, v2, v2, light, HEAD, main~1, main]
    - name: Foresee another URL
      git: {repo: /srv/git/mirror}
      check_mode: true
    - command: commit shop four
    - name: Foresee an update
      git: "{{ item }}"
      check_mode: true
      loop: [{}, {update: false}]
    - name: Update
      git: "{{ item }}"
      loop: [{update: false}, {}, {repo: /srv/git/mirror}, {repo: /srv/git/mirror/}, {version: FETCH_HEAD, refspec: refs/reviews/1}, {version: main}]
    - shell: echo edited >/opt/shop/file; touch /opt/shop/untracked
    - name: Local changes
      git: {force: "{{ item }}"}
      loop: [false, true, true]
    - name: Shallow and narrow clones
      git: "{{ item }}"
      loop:
        - {dest: /opt/shallow, depth: 1}
        - {dest: /opt/shallow, depth: 1}
        - {dest: /opt/shallow, depth: 1, version: feature}
        - {dest: /opt/shallow, depth: 1, version: v2}
        - {dest: /opt/single, single_branch: true, version: feature}
        - {dest: /opt/named, remote: upstream, umask: "077", reference: /srv/git/mirror}
        - {dest: /opt/named, remote: upstream}
        - {dest: /opt/bare, bare: true}
        - {dest: /opt/bare, bare: true}
    - command: commit shop five
    - name: Follow the origin
      git: "{{ item }}"
      loop: [{dest: /opt/bare, bare: true}, {dest: /opt/shallow, depth: 1, version: main}, {}]
    - name: Separate data
      git: {dest: /opt/separate, separate_git_dir: "{{ item }}"}
      loop: [/opt/data, /opt/data, /opt/moved]
    - name: Archives
      git: {archive: "/opt/shop.{{ item }}", archive_prefix: shop/}
      loop: [tar, tar, zip, tar.gz]
    - name: Submodules
      git: {repo: /srv/git/parent, dest: /opt/parent, recursive: "{{ item }}"}
      loop: [false, true, true]
    - command: commit library two
    - name: Track submodules
      git: {repo: /srv/git/parent, dest: /opt/parent, track_submodules: "{{ item }}"}
      loop: [false, true]
    - name: Signatures
      git: "{{ {'repo': '/srv/git/signed', 'dest': '/opt/signed', 'verify_commit': true} | combine(item) }}"
      loop: [{version: signed}]
