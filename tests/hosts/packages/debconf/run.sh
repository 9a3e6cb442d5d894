on_host h1 apt-get install -y debconf-utils >/dev/null 2>&1
results "censored" playbook.yml
on_host h1 "debconf-get-selections | grep ^shop"
