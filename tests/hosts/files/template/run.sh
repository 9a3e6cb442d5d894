# hosts: 1 light
on_host h1 'mkdir /srv/t && cd /srv/t && bash -e' <<'END'
echo old >changed && mkdir folder
END
converge -v playbook.yml
play failures.yml
show_tree h1 /srv/t
