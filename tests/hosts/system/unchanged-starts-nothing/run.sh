play playbook.yml
# With their tools out of order, the same tasks can only succeed by reading the host's state themselves.
on_host h1 'for tool in systemctl crontab getent useradd usermod groupadd chage python3.11 ip; do ln -sf /bin/false "$(command -v $tool)"; done'
play playbook.yml
