- hosts: a
  gather_facts: false
  tasks:
    - {command: echo polled, async: 20, poll: 1, register: out}
    - debug: {msg: "{{ out.stdout }} {{ out.finished }}"}
    - {command: echo detached, async: 20, poll: 0, register: job}
    - wait_for: {path: "{{ job.results_file }}", search_regex: detached, timeout: 30}
    - {async_status: {jid: "{{ job.ansible_job_id }}"}, register: out, until: out.finished, retries: 20, delay: 1}
    - debug: {var: out.stdout}
    - {command: sleep 30, timeout: 1, register: out, ignore_errors: true}
    - debug: {msg: "{{ out.timedout.period }} {{ out.msg }}"}
    - {command: sleep 30, async: 1, poll: 1, ignore_errors: true}
