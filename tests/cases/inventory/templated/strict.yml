plugin: ansible.builtin.constructed
strict: true
compose:
  address: no_such_variable
