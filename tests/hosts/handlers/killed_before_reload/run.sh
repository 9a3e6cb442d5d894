# nginx takes a moment to act on a reload.
serves() {
  on_host h1 "for try in \$(seq 100); do python3 -c 'import urllib.request as r; print(r.urlopen(\"http://127.0.0.1:8080\").read().decode())' 2>/dev/null | grep -x $1 && break; sleep 0.1; done"
}

quiet ansible-playbook playbook.yml -e page=old
serves old

ansible-playbook playbook.yml -e "page=new slow=true" >/dev/null 2>&1 &
on_host h1 'until test -e /run/waiting; do sleep 0.1; done'
kill -9 $!
wait $! 2>/dev/null
on_host h1 grep -c new /etc/nginx/conf.d/page.conf
serves old

play playbook.yml -e page=new
serves new
play playbook.yml -e page=new
