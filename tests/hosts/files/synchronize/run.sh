# hosts: 1 light
on_host h1 'mkdir /srv/t && cd /srv/t && bash -e' <<'END'
apt-get install -qq rsync >/dev/null 2>&1
mkdir site && echo stale >site/stale
END
play --check playbook.yml
play playbook.yml
play playbook.yml
play failures.yml
on_host h1 'cd /srv/t && LC_ALL=C bash' <<'END'
find . -mindepth 1 -printf '%p %y %m %u:%g %l\n' | sed -E 's/[0-9]+\.[-0-9]+@[0-9:]+~/BACKUP/' | sort
END
cat pulled/sub/page
