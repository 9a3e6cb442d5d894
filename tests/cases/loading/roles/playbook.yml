- name: Dependencies run once for each set of parameters
  hosts: localhost
  gather_facts: false
  roles:
    - web
    - role: db
      flavour: strong
      vars: {size: large}
    - base
    - {role: base, colour: red}
    - {role: again}
    - {role: again}
  tasks:
    - debug: {msg: "{{ port }} {{ tls }} {{ flavour | default('no parameter') }} {{ ansible_play_role_names }}"}

- name: What an include shows to the play
  hosts: localhost
  gather_facts: false
  tasks:
    - include_role: {name: web, tasks_from: nested, vars_from: other}
    - debug: {msg: "{{ port | default('private') }}"}
    - include_role: {name: web, public: true, allow_duplicates: false}
      loop: [1]
    - debug: {msg: "{{ port }}"}
    - import_role: {name: again}
      when: false
