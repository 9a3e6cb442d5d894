- facts:
- include_vars: included.yml
- set_fact: {v17: set_fact, v18: set_fact, v19: set_fact}
- vars: {v14: block, v15: block, v16: block, v17: block, v18: block, v19: block}
  block:
    - vars: {v15: task, v16: task, v17: task, v18: task, v19: task}
      debug: {msg: "{{ query('vars', *query('varnames', '^v[0-9]') | sort) | join(' ') }}"}
