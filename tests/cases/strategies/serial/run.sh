play playbook.yml
play playbook.yml -e broken=b
play playbook.yml -e broken=a
play playbook.yml -e "broken=b limit=49"
