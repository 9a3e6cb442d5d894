# hosts: 1 light
# The host's folder has neither /proc nor /dev, but for the two devices that any chroot is given.
root=$(dirname "${ANSIBLE_INVENTORY%%,*}")/h1/root
for device in "null c 1 3" "urandom c 1 9"; do [[ -e $root/dev/${device%% *} ]] || mknod -m 666 "$root"/dev/$device; done
echo "jail ansible_host=$root ansible_connection=chroot ansible_remote_tmp=/root/.ansible/tmp" >jail.ini
play -i jail.ini playbook.yml
on_host h1 'cat /marked; ls -A /root/.ansible/tmp'
