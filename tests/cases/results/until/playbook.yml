- hosts: a
  gather_facts: false
  tasks:
    - {shell: "echo x >>tries; wc -l <tries", register: out, until: out.stdout == '3', retries: 5, delay: 0}
    - debug: {var: out.attempts}
    - {shell: "echo x >>never", register: out, until: false, retries: 2, delay: 0, ignore_errors: true}
    - debug: {msg: "{{ out.attempts }} {{ lookup('file', 'never').splitlines() | length }}"}
    - {name: Retries alone wait for success, shell: "echo x >>alone; test $(wc -l <alone) = 2", retries: 3, delay: 0, register: out}
    - debug: {var: out.attempts}
