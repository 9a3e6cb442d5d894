on_host h1 sh <repository.sh
results "stdout stdout_lines stderr stderr_lines" playbook.yml
play effects.yml
