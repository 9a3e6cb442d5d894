- hosts: localhost
  gather_facts: false
  tasks:
    - want_json: {word: "it's $HOME", numbers: [1, 2]}
      register: result
    - debug: {msg: "{{ [result.changed, result.got.word, result.got.numbers, result.got._ansible_module_name, result.got._ansible_check_mode] }}"}

    - name: An old-style script runs in check mode too
      old_style: {word: "it's $HOME; `id`", list: [1, a], flag: true}
      check_mode: true
      register: result
    - debug: {var: result}

    - json_args: {word: "é\n"}
      register: result
    - debug: {var: result.got.word}

    - name: Output is read as Ansible reads it
      says: "{{ item }}"
      loop:
        - {out: 'Welcome!\n  {"a": 1,\n"b": 2}\nGoodbye\n'}
        - {out: '{"a": 1}', code: 3}
        - {out: '{"failed": true, "msg": "no"}'}
        - {out: '{"failed": true, "msg": "no"}', code: 1, err: noise}
        - {out: '{"rc": 2}'}
        - {out: '{"skipped": true}'}
        - {out: '{"stdout": "a b", "ansible_facts": {"learnt": 1}, "warnings": ["careful"]}'}
        - {out: plain words, err: trouble, code: 4}
        - {out: ""}
        - {out: "{broken"}
        - {out: '{"a": 1} tail'}
        - {out: '{"a": 1}\n{"b": 2}'}
        - {out: "[1]"}
      loop_control: {label: "-"}
      register: result
      ignore_errors: true
    - debug:
        msg: "{{ item | dict2items | selectattr('key', 'in', ['a', 'b', 'failed', 'skipped', 'rc', 'module_stdout', 'module_stderr', 'stdout_lines']) | items2dict }}"
      loop: "{{ result.results }}"
      loop_control: {label: "-"}

    - name: A variable names the interpreter
      elsewhere:
      vars: {ansible_tool_interpreter: /bin/sh}
      register: result
    - debug: {var: result.ran}

    - elsewhere:
      register: result
      ignore_errors: true
    - debug: {msg: "{{ result.rc }} {{ '/no/such/bin/tool' in result.msg }}"}

    - no_shebang:
      register: result
      ignore_errors: true
    - debug: {msg: "{{ 'missing interpreter line' in result.msg }}"}
