# hosts: 1 light
on_host h1 'mkdir /srv/t && cd /srv/t && bash -e' <<'END'
useradd -m -d /srv/t/new -k /dev/null new
for name in options removed exclusive; do
  printf '%s\n' '# comment' 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFTxd/k94mBRRmZ+GyIaUMXHB6DWnrjVQQhKjEcTGW7t one' 'no-pty,command="a b" ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGc8OHFfHCMD6f50E96iEuS4Qs0uxNJ/D986om8CbEFT two' >$name
done
echo 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHtX+c57Z2gRpQV+LwlYwyaiglPAgbKe9TLfuZgnD14p listed' >/srv/list
END
converge -v playbook.yml
play failures.yml
show_tree h1 /srv/t
