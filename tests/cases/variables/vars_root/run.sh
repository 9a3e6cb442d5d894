for root in top bottom all; do ANSIBLE_PLAYBOOK_VARS_ROOT=$root play playbook.yml; done
