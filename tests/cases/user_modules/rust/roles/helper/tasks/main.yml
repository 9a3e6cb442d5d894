- in_role:
  register: result
- debug: {msg: "{{ result.msg | late }} {{ [1] | total }}"}
