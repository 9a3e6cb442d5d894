- name: Each kind of line
  hosts: all
  gather_facts: false
  tasks:
    - name: Items, 宽
      debug: {msg: {text: "two\nlines", list: [é, 1.5, null]}}
      loop: [a, {b: 1}]
      when: item == 'a'
      tags: short
    - name: Labelled and delegated
      set_fact: {a: 1}
      changed_when: true
      delegate_to: localhost
      loop: [1]
      loop_control: {label: first}
      notify: Handle
      tags: short
    - name: Hidden
      debug: {msg: secret}
      loop: [secret]
      no_log: true
    - name: Diff
      lineinfile: {path: notes.txt, regexp: second, line: 2nd}
    - name: Failure
      fail: {msg: on purpose}
      ignore_errors: true
      tags: failure
    - set_stats: {data: {answer: 42}}
  handlers:
    - name: Handle
      debug: {var: a}
- hosts: "!all"
