echo first >first.pw
echo second >second.pw
printf '#!/bin/sh\necho "edited: yes" >>"$1"\n' >editor
printf '#!/bin/sh\ncat "$2.pw"\n' >keys-client
chmod +x editor keys-client
# With a fixed salt, the transcript holds the very bytes that each engine writes.
export ANSIBLE_VAULT_ENCRYPT_SALT=salt EDITOR=./editor

echo "colour: green" >secret.yml
ln -s secret.yml link.yml
quiet ansible-vault encrypt --vault-id first@first.pw link.yml
cat secret.yml
test -L link.yml && echo "still a link"
quiet ansible-vault encrypt --vault-id first.pw secret.yml
quiet ansible-vault view --vault-id second.pw secret.yml
run ansible-vault view --vault-id first@keys-client secret.yml
quiet ansible-vault edit --vault-id first.pw secret.yml
head -1 secret.yml
quiet env EDITOR=false ansible-vault edit --vault-id first.pw secret.yml
quiet ansible-vault rekey --vault-id first.pw --new-vault-password-file second.pw secret.yml
run ansible-vault decrypt --vault-id second.pw --output - secret.yml
quiet ansible-vault create --skip-tty-check --vault-id first.pw new.yml
quiet ansible-vault decrypt --vault-id first.pw new.yml
cat new.yml

quiet ansible-vault encrypt_string --vault-id a@first.pw --vault-id b@second.pw text
ansible-vault encrypt_string --vault-id a@first.pw --vault-id b@second.pw --encrypt-vault-id b -n word '{{ 1 }}' 2>/dev/null | tee inline.yml
play playbook.yml --vault-id first.pw --vault-id second.pw
quiet ansible-playbook playbook.yml
