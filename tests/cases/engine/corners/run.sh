# ansible-core labels the failure with the unrendered template.
play playbook.yml | sed "s/ -> {{ '' }}//"
