run ansible-playbook playbook.yml --list-tasks --list-hosts --limit one
run ansible-playbook playbook.yml --list-tags
run ansible-playbook playbook.yml --list-tasks --tags untagged,rare --skip-tags always
run ansible-playbook playbook.yml --syntax-check
play playbook.yml --limit one --tags dynamic
play playbook.yml --limit one --tags web --skip-tags inner
