- name: Restart
  debug: {msg: restarted}
  listen: restart
