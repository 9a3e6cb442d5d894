- name: Leaf
  debug: {var: word}
