- hosts: all
  become: true
  gather_facts: false
  ignore_errors: true
  tasks:
    - debconf: {name: shop, question: shop/name, vtype: string, value: unborn}
      check_mode: true
    - debconf: "{{ {'name': 'shop'} | combine(item) }}"
      diff: true
      loop:
        - {question: shop/name, vtype: string, value: "a: b"}
        - {question: shop/name, vtype: string, value: "a: b"}
        - {question: shop/name, vtype: string, value: c, unseen: true}
        - {question: shop/open, vtype: boolean, value: true}
        - {question: shop/open, vtype: boolean, value: "True"}
        - {question: shop/days, vtype: multiselect, value: [tue, mon]}
        - {question: shop/days, vtype: multiselect, value: [mon, tue]}
        - {}
        - {question: shop/name}
    - debconf: {name: shop, question: shop/secret, vtype: password, value: "{{ item }}"}
      loop: [first, first, second]
      no_log: true
