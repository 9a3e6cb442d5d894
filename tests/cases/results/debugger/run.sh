play playbook.yml <<'COMMANDS'
task_vars['greeting'] = 'hello'
r
p task.args
task.args['cmd'] = 'true'
r
c
COMMANDS
mentions "{'cmd': 'false'}" "TASK: Stays failed (debug)>"
printf 'y\nn\nc\n' | play playbook.yml --step -e greeting=hi
