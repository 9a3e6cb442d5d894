on_host h1 sh <repository.sh || exit
results "stdout stdout_lines stderr stderr_lines" playbook.yml
play effects.yml
