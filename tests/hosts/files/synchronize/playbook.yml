- hosts: h1
  become: true
  gather_facts: false
  tasks:
    - ansible.posix.synchronize: {src: site/, dest: /srv/t/site, delete: true, owner: false, group: false, times: false, checksum: true}
    - ansible.posix.synchronize: {src: /srv/t/site, dest: /srv/t/copy, rsync_opts: [--exclude=sub]}
      delegate_to: "{{ inventory_hostname }}"
    - ansible.posix.synchronize: {src: /srv/t/site/, dest: pulled, mode: pull}
