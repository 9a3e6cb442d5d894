play -i inv/hosts.yml -e @extra.yml playbook.yml
