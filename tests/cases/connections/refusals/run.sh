ping() { quiet ansible all -i target, -m ping "$@"; }
ping -c winrm
mentions "'winrm' is not supported"
ping -c local -b --become-user other --become-method pbrun
mentions "'pbrun' is not supported"
ping -c local -e ansible_shell_type=powershell
mentions "'powershell' is not supported"
ping -e ansible_port=70000
mentions "70000 is not a valid port"
ping -e '{"ansible_host": "a;b"}'
mentions "not a valid host name"
ping -e ansible_ssh_executable=./absent
mentions "cannot run ./absent"

# What ssh is asked for, in the order that makes the user's own arguments win.
printf '#!/bin/sh\nprintf "%%s\\n" "$@" | sed \\$d >arguments\necho "no route" >&2\nexit 255\n' >ssh
chmod +x ssh
ANSIBLE_SSH_ARGS='-o Port=1' ANSIBLE_HOST_KEY_CHECKING=no ping -u flag -T 7 --private-key '/a key' --ssh-common-args '-J gate' \
  -e 'ansible_ssh_executable=./ssh ansible_user=variable ansible_port=2 ansible_ssh_extra_args=-4 ansible_password=hush'
mentions UNREACHABLE "no route"
paste -s -d ' ' arguments
