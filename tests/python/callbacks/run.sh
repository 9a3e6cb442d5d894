run env ANSIBLE_STDOUT_CALLBACK=trace TRACE_MARK=+ ansible-playbook playbook.yml

echo "# Beside the built-in output"
ANSIBLE_CALLBACKS_ENABLED=named quiet ansible-playbook playbook.yml
mentions "named counted 10" "automatic counted 10" unnamed "PLAY RECAP" "a plugin's mistake stops nothing"
