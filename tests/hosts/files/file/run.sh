# hosts: 1 light
on_host h1 'mkdir /srv/t && cd /srv/t && bash -e' <<'END'
mkdir -p gone/sub tree/sub empty full/x
touch gone/sub/a tree/a tree/sub/b plain target other in-the-way
touch -d 2020-01-01 dated
ln -s target link && ln -s target moved && ln -s ../other tree/out && ln -s .. tree/sub/loop-not-followed
END
converge -v playbook.yml
play failures.yml
on_host h1 'cd /srv/t && LC_ALL=C bash' <<'END'
find . -mindepth 1 -printf '%p %y %m %u:%g %l\n' | sed -E 's/[0-9]+\.[-0-9]+@[0-9:]+~/BACKUP/' | sort
stat -c '%n %Y' dated
stat -c '%n %h' target
END
