# hosts: 1 light
on_host h1 'mkdir /srv/t && cd /srv/t && bash -e' <<'END'
echo text >file && seq 300000 >large && echo root-only >private && chmod 600 private && ln -s file link && : >empty
echo home >~deploy/file
END
converge -v playbook.yml
play failures.yml
on_host h1 'echo newer >/srv/t/file'
play playbook.yml
find out flat -type f | LC_ALL=C sort | xargs sha1sum
