play playbook.yml -e port=80
play playbook.yml -e port=eighty
play playbook.yml
