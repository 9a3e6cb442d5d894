# hosts: 2 light
# The real ansible-runner, as AWX uses it.
runner=$(dirname "$FERRIBLE_PYTHON")/ansible-runner
mkdir job/inventory && cp "$ANSIBLE_INVENTORY" job/inventory/hosts

echo "# run"
"$runner" run job --playbook site.yml --ident whole >runner.log 2>&1
"$FERRIBLE_PYTHON" events.py job/artifacts/whole

echo "# An ad-hoc call"
"$runner" run job --module ping --hosts h1 --ident adhoc >runner.log 2>&1
"$FERRIBLE_PYTHON" events.py job/artifacts/adhoc

echo "# transmit | worker | process, with a slice on each of two workers"
rm -r job/artifacts
for host in h1 h2; do
  mkdir "result-$host"
  "$runner" transmit job --playbook site.yml --limit "$host" --ident slice | "$runner" worker |
    "$runner" process "result-$host" --ident slice >"$host.log" 2>&1 &
done
wait
for host in h1 h2; do "$FERRIBLE_PYTHON" events.py "result-$host/artifacts/slice" | tail -n 3; done
