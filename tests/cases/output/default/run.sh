run ansible-playbook playbook.yml --diff
run env ANSIBLE_FORCE_COLOR=1 ansible-playbook playbook.yml --tags short | cat -v
run env ANSIBLE_CALLBACK_RESULT_FORMAT=yaml ansible-playbook playbook.yml --tags short
run env ANSIBLE_DISPLAY_OK_HOSTS=0 ANSIBLE_DISPLAY_SKIPPED_HOSTS=0 ANSIBLE_CHECK_MODE_MARKERS=1 \
  ANSIBLE_SHOW_CUSTOM_STATS=1 ansible-playbook playbook.yml --check --skip-tags failure
