on_host h1 'apt-get install -y python3-venv python3-pip >/dev/null 2>&1; python3 -' <wheels.py
results "stdout stdout_lines stderr stderr_lines msg" playbook.yml
on_host h1 /opt/venv/bin/pip freeze
