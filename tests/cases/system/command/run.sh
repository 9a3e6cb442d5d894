play -v --diff playbook.yml
