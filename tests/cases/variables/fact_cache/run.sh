export ANSIBLE_CACHE_PLUGIN=jsonfile ANSIBLE_CACHE_PLUGIN_CONNECTION=$PWD/cache ANSIBLE_GATHERING=smart
play playbook.yml
ls cache
play playbook.yml
play playbook.yml --flush-cache
