run ansible all --list-hosts
run ansible one -a 'echo a=b'
run ansible one -m debug -a '{"msg": ["{{ 1 + 1 }}", "{{ who }}"]}' -e who=me
run ansible one -m shell -a 'echo out; echo err >&2' --one-line
run ansible one -m debug -a msg=saved --tree results
run cat results/one
run ansible one -a true --check
quiet ansible one -a false
mentions 'one | FAILED | rc=1 >>'
quiet ansible one
mentions 'No argument passed to command module'
quiet ansible all --limit absent -m ping
mentions 'leaves us with no hosts to target'
