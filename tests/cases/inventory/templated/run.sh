run ansible-inventory -i generated.yml -i hosts.yml -i constructed.yml --graph
run ansible all -i hosts.yml -i constructed.yml -f 1 -m debug -a var=address
quiet env ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED=1 ansible-inventory -i hosts.yml -i strict.yml --graph
