echo old >app.conf
play playbook.yml --force-handlers
cat app.conf
ls -A | grep -c conf
