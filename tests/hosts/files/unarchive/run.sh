# hosts: 1 light
on_host h1 'mkdir /srv/t && cd /srv/t && bash -e' <<'END'
mkdir -p tar gz bz2 xz zst zip owned stripped renamed excluded included zip-some newer/app damaged/app remote
echo mine >newer/app/readme && echo broken >damaged/app/readme
apt-get install -qq xz-utils bzip2 zstd >/dev/null 2>&1
END
converge -v playbook.yml
play failures.yml
on_host h1 'cd /srv/t && LC_ALL=C bash' <<'END'
find . -mindepth 1 -printf '%p %y %m %u:%g %l\n' | sed -E 's/[0-9]+\.[-0-9]+@[0-9:]+~/BACKUP/' | sort
stat -c '%n %Y %h' {gz,zip}/app/bin/run gz/app/bin
cat {newer,damaged}/app/readme
END
