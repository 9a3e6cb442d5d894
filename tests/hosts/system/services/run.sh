play -v playbook.yml
# Without -v nothing reads "status", and the unit's state comes from systemd's socket.
play --skip-tags once playbook.yml
