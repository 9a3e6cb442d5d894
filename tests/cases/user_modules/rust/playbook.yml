- hosts: localhost
  gather_facts: false
  tasks:
    - name: Each way to end gives one result, without the secret
      probe: {act: "{{ item }}"}
      environment: {PROBE_TOKEN: hunter2}
      loop: [succeed, stranger, error, panic, exit]
      register: result
      ignore_errors: true
    - debug: {msg: "{{ result.results | map(attribute='msg') }}"}
    - debug: {var: "result.results[-1].rc"}

    - probe: {act: panic}
      check_mode: true
    - name: Async
      probe: {act: succeed}
      async: 30
      poll: 1
      register: result
    - debug: {var: result.msg}

    - name: Filters take and give typed values
      debug:
        msg:
          - "{{ [1, '2'] | total }}"
          - "{{ [1] | total(10) }} {{ [1] | total(start='20') }} {{ [[1], [2, 3]] | map('total') }}"
          - "{{ {'a': [none, 1.5, 'é\n']} | same }}"
          - "{{ '{{ 1 + 1 }}' | same }}"
          - "{{ 'pid' | misbehave == 'pid' | misbehave }}"
          - "{{ 'quiet' | acme.tools.shout }}"
    - name: A filter's failure is its task's alone
      block:
        - debug: {msg: "{{ item | misbehave }}"}
          loop: [other, panic, exit]
          register: failures
          ignore_errors: true
        - debug: {msg: "{{ ['x'] | total }}"}
      rescue:
        - assert:
            quiet: true
            that:
              - "'no such way: other' in failures.results[0].msg"
              - "'misbehave panicked at' in failures.results[1].msg and 'sums.rs:14: on purpose' in failures.results[1].msg"
              - "'exit status: 3' in failures.results[2].msg"
              - "'cannot be converted to an int' in ansible_failed_result.msg"

    - include_role: {name: helper}
