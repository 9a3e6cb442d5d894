- hosts: localhost
  gather_facts: false
  vars: {ansible_async_dir: "{{ playbook_dir }}/jobs"}
  tasks:
    - name: A local command starts in the playbook's folder, with the task's environment as it is
      shell: printf '%s|%s' "$(pwd)" "$ODD"
      environment: {ODD: "a b $HOME 'c'\nd"}
      register: seen
    - debug: {var: seen.stdout}

    - name: A timeout ends the command, and the loop goes on
      command: sleep {{ item }}
      loop: [60, 0]
      timeout: 2
      register: slept
      ignore_errors: true
    - debug: {msg: "{{ [slept.results[0].timedout.period, slept.results[1].rc] }}"}

    - name: Large requests and large results cross without blocking each other
      shell: {cmd: tac, stdin: "{{ 'x' * 400000 }}"}
      loop: [1, 2, 3, 4]
      register: echoed
    - debug: {msg: "{{ echoed.results | map(attribute='stdout') | map('length') }}"}

    - name: A task may clear out the temporary folder
      shell: rm -rf ~/.ansible/tmp/ferrible*
    - copy: {dest: "{{ playbook_dir }}/after", content: text}

    - name: An async job is started, read and forgotten
      shell: until [ -e release ]; do sleep 0.1; done; echo done
      async: 60
      poll: 0
      register: job
    - wait_for: {path: "{{ job.results_file }}", search_regex: started}
    - async_status: {jid: "{{ job.ansible_job_id }}"}
      register: early
    - command: touch release
    - wait_for: {path: "{{ job.results_file }}", search_regex: stdout, sleep: 1}
    - async_status: {jid: "{{ job.ansible_job_id }}"}
      register: late
    - async_status: {jid: "{{ job.ansible_job_id }}", mode: cleanup}
      register: erased
    - async_status: {jid: "{{ job.ansible_job_id }}"}
      register: gone
      ignore_errors: true
    - debug:
        msg:
          job: "{{ [job.started, job.finished, job.changed, job.keys() | sort] }}"
          early: "{{ [early.started, early.finished, early.changed, early.keys() | sort] }}"
          late: "{{ [late.started, late.finished, late.changed, late.stdout_lines, late.keys() | sort] }}"
          erased: "{{ [erased.started, erased.finished, erased.erased == job.results_file, erased.keys() | sort] }}"
          gone: "{{ [gone.started, gone.finished, gone.msg] }}"

    - name: raw
      raw: echo out; echo err >&2; exit 3
      register: bare
      ignore_errors: true
    - debug: {msg: "{{ [bare.rc, bare.stdout, bare.stderr] }}"}

    - wait_for_connection:
    - reboot:
      register: refused
      ignore_errors: true
    - debug: {msg: "{{ [refused.rebooted, refused.msg] }}"}
