cache:
  hosts:
    cache-[a:b]:
      raw: !unsafe "{{ not_a_template }}"
  children:
    empty:
