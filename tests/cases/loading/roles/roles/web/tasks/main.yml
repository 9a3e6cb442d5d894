- debug: {msg: "{{ role_name }} on {{ port }} in {{ colour }}"}
  changed_when: true
  notify: "web : restart"
