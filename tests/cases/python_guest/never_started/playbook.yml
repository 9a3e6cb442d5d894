- hosts: localhost
  vars: {ansible_python_interpreter: "{{ playbook_dir }}/bin/python3"}
  tasks:
    - copy: {dest: out.txt, content: "{{ ansible_facts.system | lower | regex_replace('x$', 'X') }}\n"}
    - lineinfile: {path: out.txt, line: "{{ lookup('env', 'TZ') }}"}
    - {command: cat out.txt, register: out}
    - debug: {var: out.stdout_lines}
