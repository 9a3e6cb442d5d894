- name: Write the greeting
  ansible.builtin.copy: {content: "Welcome\n", dest: /etc/motd, mode: "0644"}
  become: true
