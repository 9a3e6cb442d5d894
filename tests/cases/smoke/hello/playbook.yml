- hosts: localhost
  gather_facts: false
  tasks:
    - name: Write a file
      copy: {dest: "{{ playbook_dir }}/greeting", content: "hello\n", mode: "0644"}
      notify: Say where
  handlers:
    - name: Say where
      debug: {msg: "wrote {{ playbook_dir }}/greeting"}
