quiet ansible localhost -m stat -a path=/
quiet ansible-playbook playbook.yml --syntax-check
