play playbook.yml --start-at-task "Sec*"
play playbook.yml --start-at-task Fourth
