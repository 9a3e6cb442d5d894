- hosts: all
  gather_facts: false
  tasks:
    - add_host: {name: "new:2222", groups: "extra, web", colour: blue}
    - add_host: {name: "new:2222", groups: extra, colour: blue}
    - group_by: {key: "in {{ group_names[0] }}", parents: sorted}
    - group_by: {key: web}
    - set_stats: {data: {seen: 1}}
- hosts: extra:sorted
  gather_facts: false
  tasks:
    - debug: {msg: "{{ group_names }} {{ colour | default('') }} {{ ansible_ssh_port | default('') }}"}
