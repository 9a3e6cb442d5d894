- hosts: web
  vars:
    port: 8443
  roles: [app]
