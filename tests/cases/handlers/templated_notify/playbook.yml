- hosts: a
  gather_facts: false
  vars: {service: nginx, several: [one, two]}
  tasks:
    - {name: A name, debug: {msg: x}, changed_when: true, notify: "restart {{ service }}"}
    - {name: A list, debug: {msg: x}, changed_when: true, notify: "{{ several }}"}
    - meta: flush_handlers
    - {name: For each item, debug: {msg: x}, changed_when: item == 'two', loop: "{{ several }}", notify: "{{ item }}"}
    - meta: flush_handlers
    - notify: two
      block:
        - {name: From a block, debug: {msg: x}, changed_when: true}
  handlers:
    - {name: "restart {{ service }}", debug: {msg: restarted}}
    - {name: one, debug: {msg: one}}
    - {name: two, debug: {msg: two}}
