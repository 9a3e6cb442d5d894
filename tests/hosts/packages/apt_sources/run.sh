on_host h1 'apt-get install -y gnupg python3-debian >/dev/null 2>&1; echo "Acquire::Retries 0;" >/etc/apt/apt.conf.d/retries; cat >/root/key.asc; gpg -q --dearmor </root/key.asc >/root/key.gpg' <key.asc
results "before after stderr stderr_lines" playbook.yml
play failures.yml
on_host h1 'cd /etc/apt; stat -c "%a %n" keyrings/* sources.list.d/*; tail -n 100 sources.list sources.list.d/*'
