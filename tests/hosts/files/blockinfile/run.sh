# hosts: 1 light
on_host h1 'mkdir /srv/t && cd /srv/t && bash -e' <<'END'
for name in end after spaced multiline; do printf "one\ntwo\nthree" >$name; done
for name in updated removed; do printf "a\n# BEGIN ANSIBLE MANAGED BLOCK\nold\n# END ANSIBLE MANAGED BLOCK\nb\n" >$name; done
END
converge -v playbook.yml
play failures.yml
show_tree h1 /srv/t
