# Every Python that the controller or the host could choose notes that it was started.
mkdir bin
for name in python python3 python3.{9..14}; do
  printf '#!/bin/sh\necho "$0" >>%s/started\n' "$PWD" >"bin/$name"
  chmod +x "bin/$name"
done
export PATH=$PWD/bin:$PATH FERRIBLE_PYTHON=$PWD/bin/python3
play playbook.yml
test -e started || echo "no Python was started"

echo "# The trap works: a Python module springs it."
mkdir library
echo 'from ansible.module_utils.basic import AnsibleModule' >library/needs.py
quiet ansible localhost -M library -m needs
test -e started && echo "Python was started"
