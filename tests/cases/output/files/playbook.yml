- hosts: localhost
  gather_facts: false
  tasks:
    - name: Write <script>
      copy: {content: "<script>alert(1)</script>\e[2J\n", dest: page.txt}
    - debug: {msg: "{{ item }}"}
      loop: ["{{ 'hunter' ~ 2 }}"]
      no_log: true
    - debug:
      when: false
    - fail: {msg: "<script>ignored"}
      ignore_errors: true
    - fail: {msg: "a < b"}
