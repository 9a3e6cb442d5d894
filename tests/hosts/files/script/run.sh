# hosts: 1 light
export ANSIBLE_SSH_USETTY=false
on_host h1 'mkdir /srv/t && cd /srv/t && bash -e' <<'END'
touch present
END
converge -v playbook.yml
play failures.yml
on_host h1 'cd /srv/t && LC_ALL=C bash' <<'END'
find . -mindepth 1 -printf '%p %y %m %u:%g %l\n' | sed -E 's/[0-9]+\.[-0-9]+@[0-9:]+~/BACKUP/' | sort
END
