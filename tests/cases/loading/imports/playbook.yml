- import_playbook: plays/inner.yml
  vars: {who: importer}
- ansible.builtin.import_playbook: "{{ 'plays' }}/inner.yml"
  when: false

- hosts: localhost
  gather_facts: false
  vars_files: [names.yml]
  tasks:
    - import_tasks: "tasks/{{ first }}.yml"
      vars: {word: imported}
    - set_fact: {word: fact}
    - import_tasks: {file: tasks/leaf.yml}
      vars: {word: weaker than a fact}
    - include_tasks: tasks/outer.yml
      vars: {word: "included {{ item }}"}
      loop: [1, 2]
    - include_tasks:
        file: tasks/leaf.yml
        apply: {when: false}
    - include_tasks: tasks/countdown.yml
    - import_tasks: tasks/empty.yml
    - debug: {msg: notifying}
      changed_when: true
      notify: [Leaf, Included]
  handlers:
    - import_tasks: tasks/leaf.yml
    - name: Included
      include_tasks: tasks/outer.yml
