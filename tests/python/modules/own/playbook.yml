- hosts: localhost
  gather_facts: false
  tasks:
    - {greet: {name: "{{ item }}", token: s3cret}, loop: [1, b], register: out, environment: {MOOD: sunny}, diff: true}
    - debug: {msg: "{{ out.results | map(attribute='said') }} {{ out.results[0].echoed }} {{ out.results[0].mood }}"}
    - {greet: {name: c, then: warn}, register: out, check_mode: true}
    - debug: {msg: "{{ out.changed }} {{ out.mood is none }} {{ out.warnings }}"}
    - {greet: {}, register: out, ignore_errors: true}
    - debug: {var: out.msg}
    - {greet: {name: d, then: fail}, register: out, ignore_errors: true}
    - debug: {msg: "{{ out.msg }} {{ out.code }}"}
    - {greet: {name: e, then: raise}, register: out, ignore_errors: true}
    - debug: {var: out.msg}
    - {greet: {name: f, then: sleep}, timeout: 2, ignore_errors: true}
    - {greet: {name: g}, async: 30, poll: 5, register: out}
    - debug: {var: out.said}
