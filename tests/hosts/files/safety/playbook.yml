- name: These fail, and leave everything as it was
  hosts: h1
  become: true
  gather_facts: false
  ignore_errors: true
  tasks:
    - name: A full disk
      copy: {src: large, dest: /srv/t/disk/file}
    - name: A file that is a mount point
      copy: {content: "new\n", dest: /srv/t/bound}
    - name: A pipe
      copy: {content: "new\n", dest: /srv/t/pipe}
    - name: Another user's link to a file
      lineinfile: {path: /tmp/file, line: new}
    - name: The same, for its mode
      file: {path: /tmp/file, state: file, mode: "0777"}
    - name: The same, to read it
      slurp: {src: /tmp/file}
    - name: Another user's link to a folder
      copy: {content: "new\n", dest: /tmp/folder/file}
    - name: The same, to make a folder in
      file: {path: /tmp/folder/new, state: directory}
    - name: The same, to remove from
      file: {path: /tmp/folder/file, state: absent}
    - name: The same, for the mode of what is in it
      file: {path: /tmp/folder/file, mode: "0777"}
    - name: The same, with content that is already right
      copy: {content: "old\n", dest: /tmp/folder/file, owner: locked}
    - name: A user's .ssh that leads elsewhere
      ansible.posix.authorized_key: {user: locked, key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFTxd/k94mBRRmZ+GyIaUMXHB6DWnrjVQQhKjEcTGW7t}

- name: These succeed
  hosts: h1
  become: true
  gather_facts: false
  tasks:
    - copy: {content: "new\n", dest: /srv/t/bound, unsafe_writes: true}
    - lineinfile: {path: /srv/t/latin, regexp: ^key, line: key 2}
    - replace: {path: /srv/t/latin, regexp: "2", replace: "3"}
    - blockinfile: {path: /srv/t/latin, block: text}
