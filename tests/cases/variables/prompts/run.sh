play playbook.yml -e given=outside
mentions "Not prompting as we are not in interactive mode"
