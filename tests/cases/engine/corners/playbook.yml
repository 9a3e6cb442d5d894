- hosts: localhost
  gather_facts: false
  ignore_errors: true
  tasks:
    - name: failed_when has the last word when the attempts run out
      debug: {msg: again}
      until: false
      retries: 1
      delay: 0
      failed_when: false
    - name: A delegate must have a name, even in a task that is skipped
      ping:
      delegate_to: "{{ '' }}"
      when: false
      register: nameless
      no_log: true
    - name: Text is no argument for a module that takes options
      ping: text {{ 1 }}
      register: raw
    - debug: {msg: ["{{ nameless is failed }}", "{{ 'does not support raw params' in raw.msg }}"]}
    - name: Lists of facts from several modules are joined
      gather_facts:
      vars: {ansible_facts_modules: [first, second]}
    - debug: {var: ansible_facts.numbers}
