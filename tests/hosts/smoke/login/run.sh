# hosts: 2
play playbook.yml
on_host h2 'hostname; find ~deploy -path "*/.ansible/tmp/*"'
