export FERRIBLE_HANDLER_JOURNAL=false
play playbook.yml
play playbook.yml --force-handlers
play forced.yml
ANSIBLE_FORCE_HANDLERS=true play playbook.yml
