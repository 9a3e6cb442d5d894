# The Nth level sets vN and every later variable, so each variable names the level of its number.
- hosts: h
  connection: local
  gather_facts: false
  vars: {v11: play, v12: play, v13: play, v14: play, v15: play, v16: play, v17: play, v18: play, v19: play}
  vars_files: [file.yml]
  roles:
    - {role: r, v18: param, v19: param}
