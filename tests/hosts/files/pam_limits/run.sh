# hosts: 1 light
on_host h1 'mkdir /srv/t && cd /srv/t && bash -e' <<'END'
for name in changed max min added; do printf "# limits\n*  soft nofile 1024\n" >$name; done
END
converge -v playbook.yml
play failures.yml
show_tree h1 /srv/t
