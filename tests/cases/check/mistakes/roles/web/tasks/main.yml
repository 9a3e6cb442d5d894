- include_tasks: "setup-{{ family }}.yml"
- template: {src: broken.j2, dest: /etc/a}
  notify: Relod
