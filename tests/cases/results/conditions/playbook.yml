- hosts: a
  gather_facts: false
  vars: {word: text}
  tasks:
    - {name: Not boolean, debug: {}, when: word, ignore_errors: true}
    - {name: Undefined, debug: {}, when: nope, ignore_errors: true}
    - {name: Stops at the first false, debug: {}, when: [nope is defined, nope]}
    - {name: Failure needs every condition, command: "false", register: out, failed_when: [out.rc == 1, out.stdout == 'x']}
    - {name: And has them, command: "true", register: out, failed_when: [out.rc == 0, out.stdout == ''], ignore_errors: true}
    - {name: Never changed, command: "true", changed_when: false, register: out}
    - debug: {msg: "{{ [out.changed, out.changed_when_result] }}"}
    - {name: A broken changed_when, command: "true", changed_when: nope, ignore_errors: true}
    - {name: An undefined loop that is ruled out, debug: {}, loop: "{{ nope }}", when: nope is defined}
    - {name: Not a list, debug: {}, loop: "{{ word }}", ignore_errors: true}
