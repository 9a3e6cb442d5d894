quiet ansible-playbook playbook.yml
run cat outcome
