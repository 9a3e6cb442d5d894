- name: Show
  debug: {msg: "{{ colour }} {{ size }} {{ port | default(0) }}"}
