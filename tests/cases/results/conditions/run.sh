play playbook.yml
mentions "Conditionals must have a boolean result"
