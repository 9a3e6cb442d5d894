- hosts: web
  gather_facts: false
  vars: {secret: "{{ 'hunter' ~ 2 }}"}
  tasks:
    - name: Write the configuration
      copy: {dest: "{{ inventory_hostname }}.conf", content: "{{ version }} {{ secret }}"}
      notify: [app changed, "rotate {{ secret }}"]
    - {name: Break, fail: {}, when: inventory_hostname == breaks | default('')}
  handlers:
    - {name: Reload, debug: {msg: reloaded}, changed_when: true, listen: app changed, notify: Verify}
    - {name: Verify, assert: {that: verified | default(true) | bool, quiet: true}}
    - {name: "rotate {{ secret }}", debug: {msg: rotated}}
