run ansible-inventory -i sources --list
run ansible-inventory -i sources --graph --vars
run ansible-inventory -i sources --list --yaml --export --limit '!cache'
run ansible-inventory -i sources --list --export --limit 'web:!web02'
run ansible-inventory -i sources --host db1
run ansible-inventory -i 'one:2222,[::2]:22,' --list
quiet ansible-inventory -i sources
quiet ansible-inventory -i sources --graph nothing
