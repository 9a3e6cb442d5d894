- hosts: h1
  become: true
  gather_facts: false
  tasks:
    - unarchive: {src: app.tar, dest: /srv/t/tar, list_files: true}
    - unarchive: {src: "app.tar.{{ item }}", dest: "/srv/t/{{ item }}"}
      loop: [gz, bz2, xz, zst]
    - unarchive: {src: app.zip, dest: /srv/t/zip, list_files: true}
      diff: false
    - unarchive: {src: app.tar.gz, dest: /srv/t/owned, owner: deploy, group: locked, mode: "go-rwx"}
    - unarchive: {src: app.tar.gz, dest: /srv/t/stripped, extra_opts: [--strip-components=1]}
    - unarchive: {src: app.tar.gz, dest: /srv/t/renamed, extra_opts: [--transform, 's,^\(a\)pp,\1lpha,'], list_files: true}
    - unarchive: {src: app.tar.gz, dest: /srv/t/excluded, exclude: [bin, "*.conf"], list_files: true}
    - unarchive: {src: app.tar.gz, dest: /srv/t/included, include: [app/readme], owner: deploy}
    - unarchive: {src: app.zip, dest: /srv/t/zip-some, exclude: ["app/bin/*"]}
      diff: false
    - unarchive: {src: app.tar.gz, dest: /srv/t/damaged}
    - unarchive: {src: app.tar.gz, dest: /srv/t/remote, creates: /srv/t/remote}
    - copy: {src: app.tar.gz, dest: /srv/no-extension}
      check_mode: false
      diff: false
    - unarchive: {src: /srv/no-extension, dest: /srv/t/remote, remote_src: true}
