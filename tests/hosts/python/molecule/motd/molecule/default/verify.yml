- name: Verify
  hosts: h1
  gather_facts: false
  tasks:
    - {ansible.builtin.slurp: {src: /etc/motd}, register: motd}
    - ansible.builtin.assert: {that: "motd.content | b64decode is search('Welcome')"}
