- name: use the port
  vars:
    port: 9000
  command: "true"
  register: answer
