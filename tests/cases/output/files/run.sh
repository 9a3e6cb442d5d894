play playbook.yml --diff --events events.jsonl --report report.html
echo "# events"
grep -o '^{"event": "[a-z_]*"' events.jsonl | cut -d'"' -f4 | grep -v '^output$' | uniq | xargs
grep '"host_finished"' events.jsonl | grep -o '"status": "[a-z]*", "ignored": [a-z]*'
echo "# page"
grep -o '<td class=[a-z]* title="[a-z]*: [a-z]*' report.html
grep -o '<ins>+&lt;.*' report.html
echo "scripts: $(grep -c '<script' report.html)"

ANSIBLE_CALLBACKS_ENABLED=junit,ansible.posix.profile_tasks,timer JUNIT_OUTPUT_DIR=junit ANSIBLE_LOG_PATH=run.log \
  ANSIBLE_FORCE_COLOR=1 quiet ansible-playbook playbook.yml
mentions "TASKS RECAP" "Playbook run took 0 days"
echo "# junit"
grep -o '<testsuite .* tests="[0-9]*"\|<error message="[^"]*"\|<skipped>.*' junit/playbook-*.xml
echo "# log"
grep -o 'n=ansible [A-Z]*| \(fatal\|localhost\).*' run.log
echo "# what no file may hold, and who may read them"
cat events.jsonl report.html run.log junit/* | grep -c -e hunter2 -e $'\e'
stat -c %a events.jsonl report.html run.log junit/*

echo "# an error that ends the run"
echo "- {hosts: localhost, gather_facts: false, tasks: [{command: 'true', notify: nobody}]}" >broken.yml
quiet ansible-playbook broken.yml --events broken.jsonl --report broken.html
tail -1 broken.jsonl | grep -c '^{"event": "error".*nobody'
grep -c "handler .*nobody" broken.html

echo "# json"
ANSIBLE_STDOUT_CALLBACK=ansible.posix.json ansible-playbook playbook.yml 2>/dev/null | sed -n '/^    "stats"/,$p' | xargs
