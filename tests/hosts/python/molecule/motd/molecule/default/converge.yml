- name: Converge
  hosts: h1
  roles: [example.motd]
