- hosts: all
  gather_facts: false
  vars:
    who: "{{ inventory_hostname | upper }}"
    day: 2020-01-02
    braces: !unsafe "{{ who }}"
    data: {1: [true, null, 1.5, é, 100000000000000000000], day: "{{ day }}"}
    services: {web: {"on": true}, db: {"on": false, port: "{{ nope }}"}}
  tasks:
    - name: Types and the lack of trust survive
      debug: {msg: "{{ (data | same) == data }} {{ [day, (1, 2)] | kinds }} {{ braces | same }} {{ braces | wrapped }}"}
    - name: An undefined part that is not used is no error
      debug: {msg: "{{ services | enabled }} {{ nope | same | default('undefined') }} {{ (services | same).db.port is defined }} {{ (services | same).db['on'] }}"}
    - name: Keywords, map, tests, and a filter that replaces a built-in one
      debug: {msg: "{{ ['a'] | map('wrapped', right='|') }} {{ 'abc' is longer_than 2 }} {{ 'a' | title }} {{ 'a' | ansible.builtin.title }}"}
    - name: The context has the variables and hostvars
      debug: {msg: "{{ 'one' | address_of }}"}
    - name: A lookup has its options and variables
      debug: {msg: "{{ item }} {{ lookup('greeting', 'b', word='hi') }}"}
      with_greeting: [a]
      vars: {greeting_word: hey}
    - name: A plugin's error is the task's
      debug: {msg: "{{ 'tea' | refuse }}"}
      register: refused
      ignore_errors: true
    - debug: {msg: "{{ 'no tea here' in refused.msg }}"}
