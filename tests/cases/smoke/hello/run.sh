converge playbook.yml
cat greeting
