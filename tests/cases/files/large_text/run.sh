seq 100000 >lines
play playbook.yml
cksum lines
