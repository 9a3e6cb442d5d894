# hosts: 1 light
# The real Molecule, with its default driver.
molecule() { "$(dirname "$FERRIBLE_PYTHON")/molecule" "$@"; }
export HOSTS=$ANSIBLE_INVENTORY
cd motd
quiet molecule test
run on_host h1 cat /etc/motd

echo "# A role that changes something every time fails the idempotence step"
echo "- {name: Fidget, ansible.builtin.command: 'true'}" >>tasks/main.yml
quiet molecule test
mentions "Idempotence test failed" "=> example.motd : Fidget"
