# The task goes on until its line has been seen on the terminal.
TERM=xterm script -qfec 'stty cols 100 rows 30; ansible-playbook playbook.yml' screen </dev/null >/dev/null &
for _ in $(seq 600); do
  grep -qs 'slow  0:.*still at it' screen && break
  sleep 0.1
done
touch seen
wait $!
echo "exit $?"
grep -o 'slow  0:.*still at it.*2J' screen | sed 's/0:[0-9]*/TIME/' | sort -u
sed -n 's/\x1b\[[0-9;]*m//g; s/\r//; /^FAILURES/,/^  on/p' screen
echo "# A pipe gets none of it."
ansible-playbook playbook.yml | grep -c -e FAILURES -e 'still at it' -e $'\e' || true
