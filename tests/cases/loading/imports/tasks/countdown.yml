- set_fact: {left: "{{ left | default(2) - 1 }}"}
- include_tasks: countdown.yml
  when: left > 0
