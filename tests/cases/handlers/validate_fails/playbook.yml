- hosts: a
  gather_facts: false
  tasks:
    - name: Install a bad file
      copy: {dest: "{{ playbook_dir }}/app.conf", content: "new\n", validate: grep -q valid %s}
      notify: reload
  handlers:
    - {name: reload, debug: {msg: never}}
