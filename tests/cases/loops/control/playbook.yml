- hosts: a
  gather_facts: false
  tasks:
    - debug: {msg: "{{ at }} {{ user.name }} {{ ansible_loop }}"}
      loop: [{name: x}, {name: y}]
      loop_control: {loop_var: user, index_var: at, label: "{{ user.name }}", extended: true, extended_allitems: false, pause: 0.01}
    - set_fact: {total: "{{ total | default(0) + item }}"}
      loop: [1, 2, 3, 4]
      loop_control: {break_when: total > 2}
    - debug: {var: total}
    - {fail: {}, when: item == 2, loop: [1, 2, 3], ignore_errors: true, register: out}
    - debug: {msg: "{{ out.msg }} {{ out.results | map(attribute='failed') }}"}
    - {debug: {msg: "{{ item }}"}, with_items: [[1, 2], 3]}
    - name: A label that can't be had fails nothing
      command: "echo {{ item }}"
      loop: [run, skip]
      when: item == 'run'
      register: out
      loop_control: {label: "{{ out.stdout }}"}
