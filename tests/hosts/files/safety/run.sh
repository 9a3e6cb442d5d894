# hosts: 1 light
head -c 2000000 /dev/zero >large
on_host h1 'mkdir /srv/t && cd /srv/t && bash -e' <<'END'
mkdir disk private && mount -t tmpfs -o size=1m tmpfs disk && echo old | tee disk/file private/file >mounted
touch bound && mount --bind mounted bound
printf 'caf\xe9\nkey 1\n' >latin
mkfifo pipe
su locked -c 'ln -s /srv/t/private/file /tmp/file && ln -s /srv/t/private /tmp/folder'
su locked -c 'mv ~/.ssh ~/.ssh-old && ln -s /srv/t/private ~/.ssh'
END
play playbook.yml
mentions "No space left" "another user's link" "unsafe_writes" "does not belong to locked"
on_host h1 'cd /srv/t && ls -A . disk private && stat -c "%n %a %U %F" private private/file pipe && cat -v disk/file private/file mounted latin'
