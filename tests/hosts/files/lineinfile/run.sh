# hosts: 1 light
on_host h1 'mkdir /srv/t && cd /srv/t && bash -e' <<'END'
for name in last first after before start backrefs search absent mode target; do
  printf "[a]\nkey 1\n[b]\nkey 2\n" >$name
done
printf "one" >unended && printf "one\r\ntwo\r\n" >crlf && ln -s target link
END
converge -v playbook.yml
play failures.yml
show_tree h1 /srv/t
