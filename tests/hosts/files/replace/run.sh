# hosts: 1 light
on_host h1 'mkdir /srv/t && cd /srv/t && bash -e' <<'END'
for name in all between after unmatched; do printf "a=1\n[x]\nb=1\n[y]\nc=1\n" >$name; done
END
converge -v playbook.yml
play failures.yml
show_tree h1 /srv/t
