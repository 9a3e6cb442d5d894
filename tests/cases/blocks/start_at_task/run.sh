play playbook.yml --start-at-task "Sec*"
