run ansible-playbook playbook.yml --stream
echo "# A closed pipe stops the output, not the run."
rm done
ansible-playbook playbook.yml 2>errors | true
echo "exit ${PIPESTATUS[0]}, $(wc -c <errors) bytes of errors, $(ls done)"
