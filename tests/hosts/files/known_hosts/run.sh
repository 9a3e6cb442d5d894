# hosts: 1 light
on_host h1 'mkdir /srv/t && cd /srv/t && bash -e' <<'END'
for name in added replaced removed forgotten; do
  printf '%s\n' '# comment' 'one ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFTxd/k94mBRRmZ+GyIaUMXHB6DWnrjVQQhKjEcTGW7t' 'two,[two]:2222 ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGc8OHFfHCMD6f50E96iEuS4Qs0uxNJ/D986om8CbEFT' >$name
done
END
converge -v playbook.yml
play -v hashed.yml
play hashed.yml
play failures.yml
on_host h1 'cd /srv/t && LC_ALL=C bash' <<'END'
for file in $(find . -type f ! -name '*.old' | sort); do echo "== $file"; cat -A "$file" | awk 1; done
ssh-keygen -F three -f /srv/hashed | head -1
END
