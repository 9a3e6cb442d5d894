# hosts: 1 light
mkdir -p files/parts && echo second >files/parts/b && echo first >files/parts/a
on_host h1 'mkdir /srv/t && cd /srv/t && bash -e' <<'END'
mkdir parts && echo b >parts/2 && printf a >parts/1 && echo hidden >parts/.0 && echo c >parts/3.off
END
converge -v playbook.yml
play failures.yml
show_tree h1 /srv/t
