play playbook.yml -f 1 -e limit=0
play playbook.yml -f 3 -e limit=1
ANSIBLE_STRATEGY=free quiet ansible-playbook playbook.yml -f 3 -e limit=1
play together.yml -f 3
