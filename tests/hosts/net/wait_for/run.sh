results "" playbook.yml
