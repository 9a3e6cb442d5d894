- hosts: a
  gather_facts: false
  tasks:
    - {shell: echo one; echo two; echo oops >&2; exit 3, register: ran, ignore_errors: true}
    - {command: "true", register: passed_over, when: false}
    - {command: "echo {{ item }}", register: looped, loop: [1, 2], when: item == 1, loop_control: {index_var: at}}
    - {command: "true", register: empty, loop: []}
    - debug:
        msg:
          - "{{ [ran.changed, ran.failed, ran.rc, ran.stdout, ran.stdout_lines, ran.stderr] }}"
          - "{{ passed_over }}"
          - "{{ looped | dict2items | rejectattr('key', 'in', ['results', 'warnings']) | items2dict }}"
          - "{{ [looped.results[0].stdout, looped.results[1]] }}"
          - "{{ [empty.skipped, empty.results] }}"
    - command: "echo {{ item }}"
      loop: [4, 5, 6]
      changed_when: _task.result.stdout == '5'
      register:
        outputs: _task.loop_result.results | map(attribute='stdout')
        count: outputs | length
    - debug: {msg: "{{ outputs }} {{ count }}"}
    - name: An item sees the result of the one before
      command: "echo {{ (running.stdout | default(0) | int) + item }}"
      loop: [1, 2, 3]
      register: running
    - debug: {msg: "{{ running.results | map(attribute='stdout') }}"}
