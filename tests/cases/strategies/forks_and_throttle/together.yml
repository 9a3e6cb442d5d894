- hosts: all
  gather_facts: false
  tasks:
    - name: All at once
      shell: touch here.{{ inventory_hostname }}; until test -e here.a -a -e here.b -a -e here.c; do sleep 0.05; done
      timeout: 30
