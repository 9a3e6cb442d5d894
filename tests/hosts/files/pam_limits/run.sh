# hosts: 1 light
on_host h1 'mkdir /srv/t && cd /srv/t && bash -e' <<'END'
for name in changed max min added; do printf "# limits\n*  soft nofile 1024\n" >$name; done
END
converge -v playbook.yml
play failures.yml
on_host h1 'cd /srv/t && LC_ALL=C bash' <<'END'
find . -mindepth 1 -printf '%p %y %m %u:%g %l\n' | sed -E 's/[0-9]+\.[-0-9]+@[0-9:]+~/BACKUP/' | sort
for file in $(find . -type f ! -name '*~' | sort); do echo "== $file"; cat -A "$file" | awk 1; done
END
