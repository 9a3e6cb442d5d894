- hosts: h1
  become: true
  gather_facts: false
  tasks:
    - fetch: {src: "/srv/t/{{ item }}", dest: out}
      loop: [file, large, private, link, empty]
    - fetch: {src: /srv/t/file, dest: flat/, flat: true}
    - fetch: {src: /srv/t/file, dest: flat/renamed, flat: true, validate_checksum: false}
    - fetch: {src: ~/file, dest: out}
      become: false
    - fetch: {src: /srv/t/missing, dest: out, fail_on_missing: false}
    - fetch: {src: /srv/t, dest: out, fail_on_missing: false}
