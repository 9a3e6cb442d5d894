- name: Reload
  debug:
