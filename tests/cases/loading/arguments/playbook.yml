- hosts: localhost
  gather_facts: false
  vars:
    word: two words
    given: {msg: from a template}
  tasks:
    - debug: msg="{{ word | replace(' ', '=') }} and\tmore"
    - action: debug msg={{ word }}
    - local_action: debug msg='on the controller'
    - action: "{{ 'deb' ~ 'ug' }} msg=templated"
    - debug:
      args: "{{ given }}"
    - debug: {msg: stronger}
      args: {msg: weaker}
    - shell: |
        A=1
        if true; then
          echo "$A  $PWD" \
            joined
        fi chdir=/
      register: script
    - debug: var=script.stdout
