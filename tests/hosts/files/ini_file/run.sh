# hosts: 1 light
on_host h1 'mkdir /srv/t && cd /srv/t && bash -e' <<'END'
for number in $(seq 16); do
  printf "top=1\n\n[a]\nx=1\n; y = 2\nlist = 1\nlist = 2\nflag\n\n# about b\n[b]\nid = 1\n[b]\nid = 2\n" >$number
done
END
converge -v playbook.yml
play failures.yml
on_host h1 'cd /srv/t && LC_ALL=C bash' <<'END'
for file in $(find . -type f ! -name '*~' | sort); do echo "== $file"; cat -A "$file" | awk 1; done
END
