- hosts: all
  gather_facts: false
  tasks:
    - name: An action plugin may run for one host only
      acme.net.announce:
      register: announced
    - debug: {msg: "{{ announced.by | default('not run') }}"}

- hosts: one
  gather_facts: false
  vars:
    braces: !unsafe "{{ 1 + 1 }}"
  tasks:
    - name: A module may be sent to an action plugin of another name, whose warnings are in the result
      acme.net.switch_facts:
      register: switch
    - debug: {msg: "{{ switch.through }} {{ switch.ports }} {{ 'the switch is old' in switch.warnings }}"}

    - name: Code that a module lacks is named
      action: "acme.net.{{ item }}"
      loop: [lacking, astray]
      register: lacked
      ignore_errors: true
    - debug:
        msg:
          - "{{ 'Could not find imported module support code' in lacked.results[0].msg }}"
          - "{{ 'unable to locate collection absent.collection' in lacked.results[1].msg }}"

    - name: A self-contained filter takes data, undefined values and an old name alike
      debug:
        msg:
          - "{{ braces | acme.net.twice }}"
          - "{{ {1: (2, 3)} | acme.net.old_twice }}"
          - "{{ nope | acme.net.twice | default('undefined') }}"
    - debug: {msg: "{{ none | acme.net.twice }}"}
      register: refused
      ignore_errors: true
    - debug: {msg: "{{ \"The filter plugin 'acme.net.twice' failed: nothing to repeat\" in refused.msg }}"}

    - name: The config lookup knows a Python plugin's options
      debug: {msg: "{{ lookup('config', 'first', plugin_type='lookup', plugin_name='vlan', show_origin=true) }}"}
      vars: {vlan_first: 7}
