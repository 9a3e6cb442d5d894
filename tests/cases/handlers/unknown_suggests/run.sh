quiet ansible-playbook playbook.yml -e change=true
mentions "Did you mean 'Restart nginx'?" playbook.yml:4
