# hosts: 1 light
on_host h1 'mkdir /srv/t && cd /srv/t && bash -e' <<'END'
mkdir -p folder tree/sub && touch file listed && setfacl -m u:deploy:r listed
END
converge -v playbook.yml
play failures.yml
on_host h1 'cd /srv/t && LC_ALL=C bash' <<'END'
getfacl -R . | grep -v "^#" | sort | uniq -c
END
