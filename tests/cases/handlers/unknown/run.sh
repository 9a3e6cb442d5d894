play playbook.yml -e change=false
play playbook.yml -e change=true
mentions "The requested handler 'Restart ngnix' was not found"
ANSIBLE_ERROR_ON_MISSING_HANDLER=false play playbook.yml -e change=true
