refuses() {
  printf '%b\n' "$1" >broken.yml
  echo "# $2"
  quiet ansible-playbook broken.yml
  mentions "${@:2}"
}
task() { refuses "- hosts: localhost\n  tasks:\n    - $1" "${@:2}"; }

refuses '- hosts: localhost\n  taks: []' "'taks' is not a valid attribute for a Play" broken.yml:2:3
refuses '- hosts: []' "Hosts list cannot be empty"
refuses 'hosts: localhost' "A playbook must be a list of plays"
refuses '- hosts: localhost\n  roles: [absent]' "The role 'absent' was not found" broken.yml:2:11
refuses '- hosts: localhost\n  roles: [circle]' "recursion loop"
refuses '- hosts: localhost\n  vars: {a-b: 1}' "Invalid variable name 'a-b'"
task 'debgu:' "couldn't resolve module/action 'debgu'" broken.yml:3:7
task '{debug: , whne: x}' "conflicting action statements: debug, whne"
task '{debug: , with_itmes: []}' "'with_itmes' is not a valid attribute for a Task"
task 'debug: msg="open' "unbalanced jinja2 block or quotes"
task '{include_tasks: a.yml, become: true}' "'become' is not a valid attribute for a TaskInclude"
task '{import_tasks: a.yml, loop: [1]}' "You cannot use loops on 'import_tasks' statements"
task 'import_tasks: absent.yml' "Could not find or access"
task 'import_role: {name: empty, tasks_from: ../../../broken.yml}' "not inside the expected role path"
task 'rescue: [debug: ]' "'rescue' keyword cannot be used without 'block'"
