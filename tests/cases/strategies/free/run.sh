quiet ansible-playbook playbook.yml
cat order
quiet ansible-playbook pinned.yml -f 1
cat pinned
