- hosts: localhost
  gather_facts: false
  vars:
    who: "{{ inventory_hostname | upper }}"
    path: "{{ playbook_dir }}/note.txt"
  tasks:
    - name: Check mode reaches the modules, and not the connection
      note: {dest: "{{ path }}"}
      check_mode: true
      register: checked
    - note: {dest: "{{ path }}", text: "{{ item }}"}
      loop: [one, one, two]
      register: written
    - debug:
        msg: "{{ checked.exists }} {{ checked.read }} {{ written.results[0].exists }} {{ noted_by }}: {{ lookup('file', path) }}"
    - note: {dest: "{{ path }}", text: refuse}
      register: refused
      ignore_errors: true
    - note: {}
      register: incomplete
      ignore_errors: true
    - debug: {msg: "{{ refused.reason }}, {{ 'dest' in incomplete.msg }}"}
    - name: A plugin that has a built-in module's name can call it
      ping: {data: hello}
      register: pinged
    - debug: {msg: "{{ pinged.ping }} {{ pinged.wrapped }}"}
