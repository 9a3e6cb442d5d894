on_host h1 sh <origin.sh || exit
results "cmd stdout stdout_lines stderr stderr_lines" playbook.yml
play effects.yml
