# hosts: 1 light
on_host h1 'mkdir /srv/t && cd /srv/t && bash -e' <<'END'
mkdir -p sub/deep .hidden && echo "a needle" >a.log && seq 1000 >sub/b.log && touch sub/deep/c.txt .hidden/d.log .e.log
touch -d 2020-01-01 a.log && chmod 600 sub/b.log && ln -s a.log link && ln -s sub sublink && printf "\xff\x00" >sub/binary
END
play --check playbook.yml
play playbook.yml
play failures.yml
