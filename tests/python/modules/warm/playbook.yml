- hosts: localhost
  gather_facts: false
  vars: {ansible_python_interpreter: "{{ playbook_dir }}/venv/bin/python"}
  tasks:
    - {probe: {}, register: before}
    - name: Install a package, by way of a .pth file that Python reads only as it starts
      shell: |
        mkdir elsewhere && echo 'NAME = "latecomer"' >elsewhere/latecomer.py
        echo "$PWD/elsewhere" >"$(echo venv/lib/python*/site-packages)/late.pth"
    - {probe: {}, register: after}
    - {probe: {respawn: true}, register: again}
    - debug: {msg: "{{ [before, after, again] | map('dict2items') | flatten | selectattr('key', 'in', ['found', 'leaks', 'respawned']) | map(attribute='value') }}"}
