on_host h1 apt-get install -y -qq locales tzdata iptables python3-pexpect >/dev/null 2>&1
play -v --diff playbook.yml
run on_host h1 "cat /etc/sysctl.d/test.conf /etc/fstab /etc/hostname; ls /mnt; readlink /etc/localtime; grep -v ^# /etc/locale.gen; iptables -S"
