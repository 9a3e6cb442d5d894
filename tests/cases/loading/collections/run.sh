play playbook.yml
ANSIBLE_COLLECTIONS_PATH=collections play acme.tools.hello
for module in gone circle; do
  printf -- '- hosts: localhost\n  tasks:\n    - acme.tools.%s:\n' $module >broken.yml
  quiet ansible-playbook broken.yml
  mentions "Use say instead" "redirect loop"
done
