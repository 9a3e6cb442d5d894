ANSIBLE_ASYNC_DIR=$PWD/jobs play playbook.yml
