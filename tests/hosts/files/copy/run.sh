# hosts: 1 light
mkdir -p files/tree/sub files/tree/empty
echo first >files/tree/first && echo second >files/tree/sub/second && ln -s first files/tree/link
printf "\\xff\\x00binary" >files/binary && chmod 751 files/binary
seq 100000 >files/large
echo secret >password && echo hidden >files/vaulted && ansible-vault encrypt --vault-password-file password files/vaulted >&2
export ANSIBLE_VAULT_PASSWORD_FILE=password
on_host h1 'mkdir /srv/t && cd /srv/t && bash -e' <<'END'
echo old | tee changed kept backed target validated >same
chown deploy changed && chmod 640 changed
ln -s target followed && ln -s target replaced
mkdir -p folder remote/sub && echo one >remote/one && echo two >remote/sub/two && chmod 750 remote/one && ln -s one remote/link
END
converge -v playbook.yml
play failures.yml
show_tree h1 /srv/t
