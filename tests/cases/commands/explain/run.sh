echo password >vault.pw
mkdir -p host_vars
echo "vault_token: hidden-word" >host_vars/web1.yml
ansible-vault encrypt --vault-id vault.pw host_vars/web1.yml
ansible-vault encrypt_string --vault-id vault.pw -n pin hidden-pin >>group_vars/web.yml
explain() { run ferrible explain --vault-id vault.pw "$@"; }

explain web1 port
explain web1 port playbook.yml --task 'use the port' -e port=1
explain web1 url playbook.yml
explain web1 answer playbook.yml
for name in vault_token header pin through_hostvars; do explain web1 "$name"; done
explain web1 header --show-secrets
explain web1 marker
test -e touched || echo "no lookup ran"
explain web1 marker --run-lookups --show-secrets
explain web1 prot
mentions "Did you mean 'port'?"
explain web2 port
mentions "Did you mean 'web1'?"
