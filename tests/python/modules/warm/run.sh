python3 -m venv --without-pip venv
play playbook.yml
