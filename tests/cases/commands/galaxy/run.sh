quiet ansible-galaxy collection init acme.tools
quiet ansible-galaxy role init --init-path acme/tools/roles greet
echo '- debug: {msg: from the collection}' >acme/tools/roles/greet/tasks/main.yml
run ansible-galaxy collection build acme/tools
quiet ansible-galaxy init local
echo '- debug: {msg: from the archive}' >local/tasks/main.yml
tar czf local.tar.gz local
rm -r local acme

run ansible-galaxy install -r requirements.yml
run ansible-galaxy role install -r requirements.yml
run ansible-galaxy collection install --offline acme.tools
ansible-galaxy collection list acme.tools 2>/dev/null | grep '^acme'
ansible-galaxy role list 2>/dev/null | grep '^-'
play playbook.yml
run ansible-galaxy role remove packed
quiet ansible-galaxy collection install --offline acme.absent
