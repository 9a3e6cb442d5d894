# Writes only inside ./scratch, beside this file. A second run changes nothing.
- name: Configure a small service
  hosts: localhost
  connection: local
  vars:
    folder: "{{ playbook_dir }}/scratch"
    workers: [mail, invoices]
  tasks:
    - name: Create the scratch folder
      ansible.builtin.file: {path: "{{ folder }}", state: directory, mode: "0755"}
    - name: Write the configuration
      ansible.builtin.template: {src: app.conf.j2, dest: "{{ folder }}/app.conf", mode: "0644"}
      notify: Reload the service
  handlers:
    - name: Reload the service
      ansible.builtin.shell: date >>reloads.log
      args: {chdir: "{{ folder }}"}
