play playbook.yml

echo "- {hosts: one, gather_facts: false}" >empty.yml
ANSIBLE_CALLBACKS_ENABLED=acme.net.counter,acme.net.old_counter ansible-playbook empty.yml -e last_word=bye | grep "counter says"
