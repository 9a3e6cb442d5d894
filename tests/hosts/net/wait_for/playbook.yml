- hosts: all
  gather_facts: false
  ignore_errors: true
  module_defaults: {wait_for: {timeout: 60}}
  tasks:
    - wait_for: {port: 22}
      check_mode: true
    - name: Change things in a moment
      shell: trap '' HUP; touch going; (sleep 1; printf 'starting\nready on 81\n' >log; rm going) >/dev/null 2>&1 &
    - wait_for: "{{ item }}"
      loop:
        - {path: log, search_regex: '^ready on (?P<port>\d+)$'}
        - {path: going, state: absent}
        - {port: 22}
        - {port: 22, search_regex: OpenSSH}
        - {port: 9, state: stopped}
        - {port: 22, state: drained, host: 0.0.0.0, exclude_hosts: [10.77.0.1, 127.0.0.1]}
        - {timeout: 0}
    - name: Time out
      wait_for: "{{ {'timeout': 1} | combine(item) }}"
      loop:
        - {port: 9}
        - {port: 22, search_regex: nginx}
        - {port: 22, state: stopped, msg: still up}
        - {port: 22, state: drained, host: "{{ ansible_host }}"}
        - {path: nosuch}
        - {path: log, state: absent, search_regex: ignored}
    - name: Refuse
      wait_for: "{{ item }}"
      loop:
        - {port: 22, path: log}
        - {path: log, state: drained}
        - {port: 22, exclude_hosts: [a]}
        - {port: 22, state: drained, active_connection_states: [BUSY]}
