ferrible check playbook.yml 2>&1 | grep -v '^[ 0-9]*\(- \|[a-z_]*:\|\^\|{\|$\)'
quiet ferrible check playbook.yml
run ferrible check clean.yml
