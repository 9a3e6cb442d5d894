FERRIBLE_PYTHON=/bin/false play playbook.yml
mentions "The task 'Call it' needs the Python module 'needs'" "pipx install"
test -e changed.txt || echo "nothing was changed"
