echo password >vault.pw
ansible-vault encrypt_string --vault-id vault.pw -n token unlocked 2>/dev/null >>fleet.yml
export ANSIBLE_VAULT_PASSWORD_FILE=vault.pw
play playbook.yml -i hosts.ini -i fleet.yml -e count=2
run ansible-inventory --playbook-dir . -i hosts.ini -i fleet.yml -e count=1 --graph
echo "plugin: fleet" >broken.yml
quiet env ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED=1 ansible-playbook playbook.yml -i broken.yml
